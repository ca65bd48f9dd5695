package gudel.vote;

import gudel.Predictions;
import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Utils;

/** The members' vote on one instance. */
public final class VoteCount {

  private final int classes;
  private final Voter[] voters;

  /** Takes an entry for each member. All zeros abstain. The leaf counts may be nulls. */
  public VoteCount(double[][] distributions, double[] weights, double[][] leafCounts) {
    classes = distributions[0].length;
    int[] favourites = Arrays.stream(distributions).mapToInt(Predictions::ballot).toArray();
    int[] voting = IntStream.range(0, weights.length).filter(c -> favourites[c] >= 0).toArray();
    double heaviest = Arrays.stream(voting).mapToDouble(c -> weights[c]).max().orElse(0);
    voters = new Voter[voting.length];
    for (int i = 0; i < voters.length; i++) {
      int c = voting[i];
      double weight = heaviest > 0 ? weights[c] / heaviest : 1;
      voters[i] = new Voter(distributions[c], favourites[c], weight, leafCounts[c]);
    }
  }

  /** Each class's share of the vote; even shares if no class scores. */
  public double[] shares(Scheme scheme) {
    double[] scores = new double[classes];
    Arrays.setAll(scores, k -> voters.length == 0 ? 0 : scheme.score(voters, k));
    if (Utils.sum(scores) <= 0) {
      Arrays.fill(scores, 1);
    }
    Utils.normalize(scores);
    return scores;
  }
}
