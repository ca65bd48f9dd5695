package gudel.fast;

import weka.core.Utils;

/**
 * For complete data with unit weights. All sums are whole numbers, which come out the same in any
 * order. So a row stands once for all its copies, and nothing is ever sorted again.
 */
final class PresortedSearch implements NumericSearch {

  private final int[] labels;
  private final int[] copies;
  private final BestCut best;
  private final SortedRows[] lists;
  private final int[] branchOfRow;
  private final long[] spare;

  // Of the current node.
  private final Sides sides;
  private int leastSide;
  private boolean canCut;

  PresortedSearch(Columns data, BestCut best, int[] copies, int rows) {
    this.best = best;
    this.copies = copies;
    labels = data.labels;
    branchOfRow = new int[copies.length];
    spare = new long[rows];
    sides = new Sides(data);
    lists = new SortedRows[data.values.length];
    for (int a = 0; a < lists.length; a++) {
      lists[a] = data.isNumeric(a) ? new SortedRows(data.ranking(a), copies, rows) : null;
    }
  }

  @Override
  public void enter(Counts counts) {
    canCut = best.prepare(counts, counts.total, counts.total);
    sides.enter(counts.ofClass);
    leastSide = (int) best.leastSide;
    leastSide += Utils.grOrEq(leastSide, best.leastSide) ? 0 : 1;
  }

  @Override
  public Candidate best(int attribute, Sample sample, Counts counts, int start) {
    SortedRows list = lists[attribute];
    long[] entries = list.entries;
    int end = start + sample.size();
    if (!canCut || entries[start] == SortedRows.END) {
      return null;
    }
    int total = sides.total;
    int leftWeight = 0;
    if (list.omitsLowest) {
      leftWeight = total - putOnTheRight(entries, start, end);
    } else if (SortedRows.rank(entries[start]) != SortedRows.rank(entries[end - 1])) {
      sides.putAllOnTheRight();
    } else {
      list.drop(start);
      return null;
    }
    best.reset();
    double gain = best.netGain(offerCuts(list, start, end, leftWeight));
    if (gain == 0) {
      return null;
    }
    double[] values = list.ranking.distinct;
    double lower = values[best.position == start ? 0 : SortedRows.rank(entries[best.position - 1])];
    double midpoint = BestCut.midpoint(lower, values[SortedRows.rank(entries[best.position])]);
    double[] weights = {best.leftWeight, total - best.leftWeight};
    return new Candidate(
        attribute, gain, Entropy.gainRatio(gain, weights, total, total), midpoint, null);
  }

  @Override
  public void divide(Sample[] parts, int start) {
    int[] bounds = new int[parts.length + 1];
    bounds[0] = start;
    for (int branch = 0; branch < parts.length; branch++) {
      bounds[branch + 1] = bounds[branch] + parts[branch].size();
      mark(parts[branch].rows, branch);
    }
    for (SortedRows list : lists) {
      if (list != null) {
        list.divide(bounds, branchOfRow, spare);
      }
    }
  }

  private void mark(int[] rows, int branch) {
    for (int row : rows) {
      branchOfRow[row] = branch;
    }
  }

  /** Puts the listed rows on the right, and returns their weight. */
  private int putOnTheRight(long[] entries, int start, int end) {
    sides.putAllOnTheLeft();
    int[] right = sides.right;
    int weight = 0;
    for (int i = start; i < end && entries[i] != SortedRows.END; i++) {
      int row = SortedRows.row(entries[i]);
      right[labels[row]] += copies[row];
      weight += copies[row];
    }
    return weight;
  }

  /** Moves the rows to the left value by value, and returns the number of allowed cuts. */
  private int offerCuts(SortedRows list, int start, int end, int leftWeight) {
    long[] entries = list.entries;
    int[] firstApart = list.ranking.firstApart;
    int[] right = sides.right;
    int cuts = 0;
    int promising = 0;
    for (int i = start, previous = 0; leftWeight <= sides.total - leastSide; ) {
      int rank = SortedRows.rank(entries[i]);
      if (rank >= firstApart[previous] && leftWeight >= leastSide) {
        cuts++;
        if (leftWeight >= promising) {
          double terms = sides.terms(leftWeight);
          best.offer(terms, leftWeight, i);
          promising = leftWeight + sides.rowsToGain(best.terms - terms);
        }
      }
      do {
        int row = SortedRows.row(entries[i]);
        right[labels[row]] -= copies[row];
        leftWeight += copies[row];
      } while (++i < end && SortedRows.rank(entries[i]) == rank);
      previous = rank;
    }
    return cuts;
  }
}
