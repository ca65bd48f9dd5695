package gudel.vote;

import gudel.Accuracy;
import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Instances;

/** Keeps a fifth of a bag by margin distance, after Martinez-Munoz and Suarez. */
public final class Pruning {

  private static final int ONE_IN = 5;
  // The aim is a margin of 3/40 on every training row.
  private static final int AIM = 3;
  private static final int AIM_UNIT = 40;
  private static final double TOLERANCE = 1e-12;

  private Pruning() {}

  /** The members that stay, in their own order. */
  public static int[] kept(Accuracy[] members, Instances data) {
    int size = members.length;
    int[] margins = new int[data.numInstances()];
    boolean[] kept = new boolean[size];
    for (int count = 0; count * ONE_IN < size; count++) {
      // Of the squared distance to the aim, only the product with this differs between members.
      double[] excess = new double[margins.length];
      for (int row = 0; row < excess.length; row++) {
        double weight = data.get(row).classIsMissing() ? 0 : data.get(row).weight();
        excess[row] = weight * (AIM_UNIT * margins[row] - AIM * size);
      }
      double[] distances = new double[size];
      Arrays.setAll(
          distances, c -> kept[c] ? Double.POSITIVE_INFINITY : product(members[c], excess));
      double nearest = Arrays.stream(distances).min().getAsDouble();
      double slack = TOLERANCE * Arrays.stream(excess).map(Math::abs).sum();
      int chosen =
          IntStream.range(0, size).filter(c -> distances[c] <= nearest + slack).min().getAsInt();
      kept[chosen] = true;
      Arrays.setAll(margins, row -> margins[row] + sign(members[chosen], row));
    }
    return IntStream.range(0, size).filter(c -> kept[c]).toArray();
  }

  private static double product(Accuracy member, double[] values) {
    double sum = 0;
    for (int row = 0; row < values.length; row++) {
      sum += sign(member, row) * values[row];
    }
    return sum;
  }

  private static int sign(Accuracy member, int row) {
    return member.rightRows.get(row) ? 1 : -1;
  }
}
