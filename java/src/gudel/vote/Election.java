package gudel.vote;

import gudel.Predictions;
import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Utils;

/** The members' vote on one instance. */
public final class Election {

  private final double[][] distributions;
  private final double[] weights;
  private final int[] favourites;

  /** Takes a distribution and a weight for each member. All zeros abstain. */
  public Election(double[][] distributions, double[] weights) {
    this.distributions = distributions;
    this.weights = weights;
    favourites = Arrays.stream(distributions).mapToInt(Predictions::ballot).toArray();
  }

  /** Each class's share of the vote; even shares if all members abstain. */
  public double[] shares(Scheme scheme) {
    double[] scores = new double[distributions[0].length];
    int[] voters = IntStream.range(0, weights.length).filter(c -> favourites[c] >= 0).toArray();
    double heaviest = Arrays.stream(voters).mapToDouble(c -> weights[c]).max().orElse(0);
    for (int c : voters) {
      // Uniform weights apply as 1, so that the sums round as Bagging's do.
      double weight = heaviest > 0 ? weights[c] / heaviest : 1;
      scheme.count(scores, distributions[c], favourites[c], weight);
    }
    if (voters.length == 0) {
      Arrays.fill(scores, 1);
    }
    Utils.normalize(scores);
    return scores;
  }
}
