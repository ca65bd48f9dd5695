package gudel.bridge;

import java.util.Random;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instances;

/** Bagging's bootstraps. Weka draws them itself, from a stand-in that holds the rows' numbers. */
public final class Bootstraps {

  private final Instances numbers;
  private final int percent;

  public Bootstraps(int[] rows, double[] weights, int percent) {
    numbers = Tables.empty(new Attribute[] {new Attribute("row")}, rows.length);
    Tables.append(numbers, IntStream.of(rows).asDoubleStream().toArray(), weights, false);
    this.percent = percent;
  }

  /** The rows that the member with this seed gets. Their places are marked, unless in null. */
  public int[] draw(int seed, boolean[] inBag) {
    return Folds.numbers(numbers.resampleWithWeights(new Random(seed), inBag, false, percent));
  }
}
