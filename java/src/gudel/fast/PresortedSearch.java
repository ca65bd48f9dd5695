package gudel.fast;

import weka.core.Utils;

/**
 * For complete data with unit weights. All sums are whole numbers, which come out the same in any
 * order. So a row stands once for all its copies, and nothing is ever sorted again.
 */
final class PresortedSearch implements NumericSearch {

  private final int[] copies;
  private final BestCut best;
  private final SortedRows[] lists;
  private final int[] branchOfRow;
  private final long[] spare;

  // Of the current node.
  private final Sweep sweep;
  private int leastSide;
  private boolean canCut;
  private long clearLead;

  PresortedSearch(Columns data, BestCut best, int[] copies, int rows) {
    this.best = best;
    this.copies = copies;
    branchOfRow = new int[copies.length];
    spare = new long[rows];
    sweep = new Sweep(data, rows);
    lists = new SortedRows[data.values.length];
    for (int a = 0; a < lists.length; a++) {
      if (data.isNumeric(a)) {
        lists[a] = new SortedRows(data.ranking(a), data.labels, copies, rows);
      }
    }
  }

  @Override
  public void enter(Counts counts) {
    canCut = best.prepare(counts, counts.total, counts.total);
    sweep.enter(counts.ofClass);
    leastSide = (int) best.leastSide;
    leastSide += Utils.grOrEq(leastSide, best.leastSide) ? 0 : 1;
    clearLead = (long) (Utils.SMALL * counts.total / Sweep.GRAIN) + Sweep.DOUBT;
  }

  @Override
  public Candidate best(int attribute, Sample sample, Counts counts) {
    SortedRows list = lists[attribute];
    int entries = canCut ? list.tally(sample, copies, sweep.tally) : 0;
    if (entries == 0) {
      return null;
    }
    sweep.rate(entries, leastSide, list.ranking.firstApart);
    if (sweep.highestRating * Sweep.GRAIN <= best.costOfNaming(sweep.cuts)) {
      return null;
    }
    // Among cuts that are nearly as good, the winner depends on all that came before.
    boolean leadsClearly = sweep.highestRating - sweep.secondRating > clearLead;
    long wanted = leadsClearly ? sweep.highestRating : 0;
    best.reset();
    while (sweep.advanceTo(wanted)) {
      best.offer(sweep.terms(), sweep.leftWeight, sweep.position());
    }
    double gain = best.netGain(sweep.cuts);
    if (gain == 0) {
      return null;
    }
    double[] values = list.ranking.distinct;
    double lower = values[sweep.rankBelow(best.position)];
    double midpoint = BestCut.midpoint(lower, values[sweep.rankAbove(best.position)]);
    double[] weights = {best.leftWeight, counts.total - best.leftWeight};
    double ratio = Entropy.gainRatio(gain, weights, counts.total, counts.total);
    return new Candidate(attribute, gain, ratio, midpoint, null);
  }

  @Override
  public void divide(Sample[] parts) {
    for (int branch = 0; branch < parts.length; branch++) {
      mark(parts[branch], branch);
    }
    for (SortedRows list : lists) {
      if (list != null) {
        list.divide(parts, branchOfRow, spare);
      }
    }
  }

  private void mark(Sample part, int branch) {
    for (int i = part.from; i < part.to; i++) {
      branchOfRow[part.rows[i]] = branch;
    }
  }
}
