package gudel.fast;

import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Utils;

/**
 * Finds the best cut of a numeric attribute. The caller moves the node's rows from the right side
 * to the left by rising value, and offers a cut wherever two values lie apart.
 */
final class CutSearch {

  /** Values closer than this are never parted. */
  static final double LEAST_GAP = 1e-5;

  private final int leastRows;
  private final boolean chargesForCuts;
  private final double[] left;
  private final double[] right;
  // An absent class adds exactly 0 to every sum, so only the present ones are visited.
  private final int[] present;
  private int presentCount;
  private final boolean countsAreWhole;
  private boolean isTabulated;

  private double leftWeight;
  private double rightWeight;
  private double known;
  private double all;
  private double before;
  private double leastSide;

  // Moving one of n rows raises the gain by at most (ln n + 1) / (n ln 2) bits. So after a poor
  // cut, the next few cannot reach the best, and need only be counted.
  private double rowsPerBit;
  private double hopelessUntil;

  private int cuts;
  private double bestGain;
  private double bestLeftWeight;
  private int bestPosition;

  CutSearch(int classes, J48 options, boolean countsAreWhole) {
    this.countsAreWhole = countsAreWhole;
    leastRows = options.getMinNumObj();
    chargesForCuts = options.getUseMDLcorrection();
    left = new double[classes];
    right = new double[classes];
    present = new int[classes];
  }

  /** Takes the rows whose value is known. Returns false if they are too few to cut. */
  boolean prepare(Counts ofKnown, double knownRows, double weightOfAll) {
    known = ofKnown.total;
    all = weightOfAll;
    isTabulated = countsAreWhole && known < Entropy.TABULATED;
    double tenth = 0.1 * known / left.length;
    leastSide = Utils.smOrEq(tenth, leastRows) ? leastRows : Utils.gr(tenth, 25) ? 25 : tenth;
    before = Entropy.before(ofKnown.ofClass, known);
    rowsPerBit = countsAreWhole ? known * Utils.log2 / (Math.log(known) + 1) : 0;
    presentCount = 0;
    for (int k = 0; k < left.length; k++) {
      present[presentCount] = k;
      presentCount += ofKnown.ofClass[k] != 0 ? 1 : 0;
    }
    return !Utils.sm(knownRows, 2 * leastSide);
  }

  /** Puts all the prepared rows on the right. */
  void rewind(Counts ofKnown) {
    Arrays.fill(left, 0);
    System.arraycopy(ofKnown.ofClass, 0, right, 0, right.length);
    leftWeight = 0;
    rightWeight = known;
    cuts = 0;
    hopelessUntil = 0;
    bestGain = 0;
  }

  void moveLeft(int label, double weight) {
    left[label] += weight;
    right[label] -= weight;
    leftWeight += weight;
    rightWeight -= weight;
  }

  /** Tries the cut between the rows moved so far and the rest, which start at this position. */
  void offer(int position) {
    if (Utils.grOrEq(leftWeight, leastSide) && Utils.grOrEq(rightWeight, leastSide)) {
      cuts++;
      if (leftWeight >= hopelessUntil) {
        evaluate(position);
      }
    }
  }

  /** The best cut's gain, less the cost of naming it among those tried; 0 if none is left. */
  double gain() {
    double net = cuts > 0 && chargesForCuts ? bestGain - Utils.log2(cuts) / all : bestGain;
    return Utils.smOrEq(net, 0) ? 0 : net;
  }

  int bestPosition() {
    return bestPosition;
  }

  double bestLeftWeight() {
    return bestLeftWeight;
  }

  /** Halfway, unless rounding would put the upper value on the left. */
  static double midpoint(double lower, double upper) {
    double middle = (upper + lower) / 2;
    return middle == upper ? lower : middle;
  }

  private void evaluate(int position) {
    double terms = withSide(withSide(0, left, leftWeight), right, rightWeight);
    double gain = Entropy.gain(before, terms, known, all);
    if (Utils.gr(gain, bestGain)) {
      bestGain = gain;
      bestLeftWeight = leftWeight;
      bestPosition = position;
    }
    hopelessUntil = leftWeight + (bestGain - gain) * rowsPerBit;
  }

  private double withSide(double terms, double[] side, double weight) {
    if (isTabulated) {
      for (int i = 0; i < presentCount; i++) {
        terms += Entropy.ofWholeNumber((int) side[present[i]]);
      }
    } else {
      for (int i = 0; i < presentCount; i++) {
        terms += Entropy.term(side[present[i]]);
      }
    }
    return terms - Entropy.term(weight);
  }
}
