package gudel.vote;

import gudel.Accuracy;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import weka.core.Instances;
import weka.core.Utils;

/** Ways to weigh members by what they did on the training data. Weights have any scale. */
public enum Weighting {
  UNIFORM(Weighting::even),
  ACCURACY(Weighting::trainingAccuracy),
  OOB(Weighting::outOfBagAccuracy),
  BEST(Weighting::firstBestAlone),
  /** Even weights, for the members that {@link #kept} leaves. */
  PRUNED(Weighting::even);

  private final Function<Accuracy[], double[]> rule;

  Weighting(Function<Accuracy[], double[]> rule) {
    this.rule = rule;
  }

  /** Whether {@link #weigh} looks at the accuracies; if not, they may be null. */
  public boolean needsAccuracy() {
    return this != UNIFORM;
  }

  /** The members that the model goes on to hold. */
  public int[] kept(Accuracy[] members, Instances data) {
    int[] all = IntStream.range(0, members.length).toArray();
    return this == PRUNED ? Pruning.kept(members, data) : all;
  }

  public double[] weigh(Accuracy[] members) {
    return rule.apply(members);
  }

  private static double[] even(Accuracy[] members) {
    return Arrays.stream(members).mapToDouble(member -> 1).toArray();
  }

  private static double[] trainingAccuracy(Accuracy[] members) {
    return filled(Arrays.stream(members).mapToDouble(member -> member.training).toArray());
  }

  private static double[] outOfBagAccuracy(Accuracy[] members) {
    return filled(Arrays.stream(members).mapToDouble(member -> member.outOfBag).toArray());
  }

  private static double[] firstBestAlone(Accuracy[] members) {
    double[] weights = new double[members.length];
    weights[Utils.maxIndex(trainingAccuracy(members))] = 1;
    return weights;
  }

  /** A member that had no row to be scored on gets the others' mean. */
  private static double[] filled(double[] values) {
    double mean = Arrays.stream(values).filter(value -> !Double.isNaN(value)).average().orElse(0);
    return Arrays.stream(values).map(value -> Double.isNaN(value) ? mean : value).toArray();
  }
}
