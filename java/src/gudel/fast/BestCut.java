package gudel.fast;

import weka.classifiers.trees.J48;
import weka.core.ContingencyTables;
import weka.core.Utils;

/** C4.5's rules for cutting a numeric attribute, and the best of the cuts offered so far. */
final class BestCut {

  /** Values closer than this are never parted. */
  static final double LEAST_GAP = 1e-5;

  /** The weight that each side of a cut must have. */
  double leastSide;

  /** The best cut's terms, as {@link Entropy#gain} takes them. Only higher ones can beat it. */
  double terms;

  double leftWeight;
  int position;

  private final int leastRows;
  private final boolean chargesForCuts;
  private double known;
  private double all;
  private double before;
  private double gain;

  BestCut(J48 options) {
    leastRows = options.getMinNumObj();
    chargesForCuts = options.getUseMDLcorrection();
  }

  /** Takes the rows whose value is known. Returns false if they are too few to cut. */
  boolean prepare(Counts ofKnown, double knownRows, double weightOfAll) {
    known = ofKnown.total;
    all = weightOfAll;
    double tenth = 0.1 * known / ofKnown.ofClass.length;
    leastSide = Utils.smOrEq(tenth, leastRows) ? leastRows : Utils.gr(tenth, 25) ? 25 : tenth;
    before = Entropy.before(ofKnown.ofClass, known);
    return !Utils.sm(knownRows, 2 * leastSide);
  }

  /** Starts on an attribute of the prepared rows. */
  void reset() {
    gain = 0;
    terms = -before * ContingencyTables.log2;
  }

  /** Cuts come by rising value, and a later one wins only if it is clearly better. */
  void offer(double cutTerms, double cutLeftWeight, int cutPosition) {
    if (cutTerms > terms) {
      double cutGain = Entropy.gain(before, cutTerms, known, all);
      if (Utils.gr(cutGain, gain)) {
        gain = cutGain;
        terms = cutTerms;
        leftWeight = cutLeftWeight;
        position = cutPosition;
      }
    }
  }

  /** In terms, about what {@link #netGain} takes off. */
  double costOfNaming(int cuts) {
    return chargesForCuts && cuts > 0 ? Entropy.term(cuts) / cuts : 0;
  }

  /** The gain, less the cost of naming this cut among all that were allowed; 0 if none is left. */
  double netGain(int cuts) {
    double net = gain > 0 && chargesForCuts ? gain - Utils.log2(cuts) / all : gain;
    return Utils.smOrEq(net, 0) ? 0 : net;
  }

  /** Halfway, unless rounding would put the upper value on the left. */
  static double midpoint(double lower, double upper) {
    double middle = (upper + lower) / 2;
    return middle == upper ? lower : middle;
  }
}
