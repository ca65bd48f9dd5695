package gudel.fast;

import weka.core.ContingencyTables;
import weka.core.Utils;

/** RandomTree's tests where all counts are whole, so that rows may come in any order. */
final class WholeSplits extends RandomSplits {

  private final Sweep sweep;
  private final Histogram histogram;
  private final int[] successors;

  // Of the current node.
  private double before;
  private long bestRating;

  WholeSplits(Columns data, int rows) {
    super(data, new InPlaceDivider(data, rows));
    successors = data.sweepTables().successors;
    sweep = new Sweep(data, rows);
    histogram = new Histogram(data.labels.length, rows);
  }

  @Override
  void enter(double[] ofClass) {
    sweep.enter(ofClass);
    before = entropy(sweep.terms());
    bestRating = 0;
  }

  /** The lowest of equal cuts wins. Also null if an earlier column's cut is surely better. */
  @Override
  Split byCut(int attribute, Sample sample) {
    sweep.rate(histogram.tally(data.pairs(attribute), sample, sweep.tally), 1, successors);
    bestRating = Math.max(bestRating, sweep.highestRating);
    long wanted = bestRating - Sweep.DOUBT;
    double most = 0;
    int cut = 0;
    while (sweep.highestRating >= wanted && sweep.advanceTo(wanted)) {
      double gain = before - entropy(sweep.terms());
      if (gain > most) {
        most = gain;
        cut = sweep.position();
      }
    }
    if (!Utils.gr(most, 0)) {
      return null;
    }
    double[] values = data.ranking(attribute).distinct;
    Test test = between(attribute, values[sweep.rankBelow(cut)], values[sweep.rankAbove(cut)]);
    return new Split(test, most, null, null);
  }

  private double entropy(double terms) {
    return -terms / (sweep.total * ContingencyTables.log2);
  }
}
