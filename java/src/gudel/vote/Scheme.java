package gudel.vote;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import weka.core.Utils;

/** The score that the voters give to class k. The first five schemes are the paper's. */
public enum Scheme {
  DEMOCRATIC((voters, k) -> sum(voters, voter -> voter.favourite == k ? 1 : 0)),
  PROBABILISTIC((voters, k) -> sum(voters, voter -> voter.distribution[k])),
  ARISTOCRATIC((voters, k) -> weighted(voters, voter -> voter.distribution[k]).max().orElse(0)),
  QUADRATIC((voters, k) -> sum(voters, voter -> voter.distribution[k] * voter.distribution[k])),
  EXPONENTIAL((voters, k) -> sum(voters, voter -> StrictMath.exp(voter.distribution[k]))),
  PRODUCT(Scheme::product),
  MINIMUM((voters, k) -> sorted(voters, k)[0]),
  MEDIAN(Scheme::median),
  CONFIDENCE((voters, k) -> sum(voters, voter -> posterior(voter.leafCounts, k)));

  private interface Rule {
    double score(Voter[] voters, int k);
  }

  private final Rule rule;

  Scheme(Rule rule) {
    this.rule = rule;
  }

  public boolean needsLeafCounts() {
    return this == CONFIDENCE;
  }

  double score(Voter[] voters, int k) {
    return rule.score(voters, k);
  }

  private static DoubleStream weighted(Voter[] voters, ToDoubleFunction<Voter> support) {
    return Arrays.stream(voters).mapToDouble(voter -> voter.weight * support.applyAsDouble(voter));
  }

  /** Added one by one, as Bagging adds: a stream's own sum would round differently. */
  private static double sum(Voter[] voters, ToDoubleFunction<Voter> support) {
    return weighted(voters, support).reduce(0, Double::sum);
  }

  private static double product(Voter[] voters, int k) {
    double total = sum(voters, voter -> 1);
    return Arrays.stream(voters)
        .mapToDouble(voter -> Math.pow(Math.max(0, voter.distribution[k]), voter.weight / total))
        .reduce(1, (left, right) -> left * right);
  }

  private static double median(Voter[] voters, int k) {
    double[] values = sorted(voters, k);
    return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }

  private static double[] sorted(Voter[] voters, int k) {
    DoubleStream own = Arrays.stream(voters).mapToDouble(voter -> voter.distribution[k]);
    return own.map(probability -> Math.max(0, probability)).sorted().toArray();
  }

  /** The Dirichlet posterior's mean, times the share of that posterior that comes from data. */
  private static double posterior(double[] counts, int k) {
    double fromData = Utils.sum(counts);
    double mass = fromData + counts.length;
    return (counts[k] + 1) / mass * (fromData / mass);
  }
}
