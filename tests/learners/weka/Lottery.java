package weka.classifiers.misc;

import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.core.Instance;
import weka.core.Instances;

/** Like LibSVM, it draws from one static generator, and its answers need not sum to 1. */
public class Lottery extends AbstractClassifier {

  private static final Random SHARED = new Random();

  private long ticket;

  @Override
  public void buildClassifier(Instances data) throws Exception {
    SHARED.setSeed(data.firstInstance().toString().hashCode());
    Thread.sleep(15);
    ticket = SHARED.nextLong();
  }

  @Override
  public double[] distributionForInstance(Instance row) {
    Random draws = new Random(ticket + Double.hashCode(row.value(0)));
    double scale = getNumDecimalPlaces() == 0 && row.value(0) > 7.5 ? Double.NaN : 0.3;
    return draws.doubles(row.numClasses()).map(draw -> scale * draw).toArray();
  }
}
