package gudel.vote;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Utils;

/** Ways to choose among the classes that share the top score. */
public enum TieRule {
  /** Weka's own: the plain argmax, with no tolerance. */
  FIRST,
  /** The tied class with the highest weighted mean probability, then the lowest index. */
  PROBABILITY,
  /** A draw that depends on the seed and the instance's values. */
  RANDOM,
  /** Weka cannot score part of an instance, so this draws as {@link #RANDOM} does. */
  SPLIT;

  private static final double TOLERANCE = 1e-12;

  /**
   * Returns the scheme's vote shares. Weka predicts the argmax of a distribution, so the winner of
   * a tie is lifted just above the others, by less than the tolerance.
   */
  public double[] decide(VoteCount count, Scheme scheme, Instance instance, int seed) {
    double[] shares = count.shares(scheme);
    int[] tied = atTop(shares, IntStream.range(0, shares.length).toArray());
    if (this != FIRST && tied.length > 1) {
      int winner =
          this == PROBABILITY
              ? atTop(count.shares(Scheme.PROBABILISTIC), tied)[0]
              : tied[generator(instance, seed).nextInt(tied.length)];
      int argmax = Utils.maxIndex(shares);
      shares[winner] = winner == argmax ? shares[argmax] : Math.nextUp(shares[argmax]);
    }
    return shares;
  }

  private static int[] atTop(double[] scores, int[] classes) {
    double top = Arrays.stream(classes).mapToDouble(k -> scores[k]).max().orElse(0);
    double least = top - Math.abs(top) * TOLERANCE;
    return Arrays.stream(classes).filter(k -> scores[k] >= least).toArray();
  }

  /** An instance has no row number in Weka, so its values, less its label, stand in for one. */
  private static SplittableRandom generator(Instance instance, int seed) {
    long state = seed;
    for (int i = 0; i < instance.numAttributes(); i++) {
      if (i != instance.classIndex()) {
        // The index of a string depends on what else was read; its text does not.
        boolean isText = instance.attribute(i).isString() && !instance.isMissing(i);
        double value = isText ? instance.stringValue(i).hashCode() : instance.value(i);
        state = new SplittableRandom(state ^ Double.doubleToLongBits(value)).nextLong();
      }
    }
    return new SplittableRandom(state);
  }
}
