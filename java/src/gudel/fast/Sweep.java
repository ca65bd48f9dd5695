package gudel.fast;

import java.util.Arrays;

/**
 * The cuts of one column at one node, where all counts are whole. All are rated roughly, in
 * integers and with no branch to guess. Only the few that may win are then worked out as Weka does.
 */
final class Sweep {

  /** Rough terms are counted in this part of the exact ones' unit. */
  static final double GRAIN = 1.0 / (1 << 20);

  /**
   * Two cuts whose ratings differ by more than this compare alike when they are worked out. A
   * rating is off by at most two grains for each class, and by a few hundred from the rounding of
   * doubles at {@link Entry#LIMIT} rows. That is well below half of this.
   */
  static final long DOUBT = 16L << Columns.CLASS_BITS;

  /** What all sweeps over one data set look up, for each whole number up to its size. */
  static final class Tables {
    final int[] successors;
    private final double[] terms;
    private final long[] roughTerms;

    Tables(int rows) {
      terms = Entropy.termsUpTo(rows);
      roughTerms = new long[rows + 1];
      successors = new int[rows + 1];
      for (int n = 0; n <= rows; n++) {
        roughTerms[n] = (long) (terms[n] / GRAIN);
        successors[n] = n + 1;
      }
    }
  }

  /**
   * The caller fills it with an {@link Entry} for each value and class, falling, whose number is
   * their weight. The column's lowest value is left out: it is never on the right of a cut.
   */
  final long[] tally;

  /** The node's weight. */
  int total;

  /** Of the allowed cuts: their number, and the two highest ratings. */
  int cuts;

  long highestRating;
  long secondRating;

  /** The weight below the cut that {@link #advanceTo} has reached. */
  int leftWeight;

  private final double[] termOf;
  private final long[] roughTermOf;
  private final long[] ratings;
  private final int[] ofClass;
  private final int[] right;
  private int position;

  // An absent class adds exactly 0 to every sum, so it is not visited.
  private final int[] present;
  private int presentCount;

  Sweep(Columns data, int rows) {
    termOf = data.sweepTables().terms;
    roughTermOf = data.sweepTables().roughTerms;
    tally = new long[rows + 1];
    ratings = new long[rows + 1];
    right = new int[data.classes];
    ofClass = new int[data.classes];
    present = new int[data.classes];
  }

  /** Takes the next node, with all of its rows on the left. */
  void enter(double[] counts) {
    total = 0;
    presentCount = 0;
    for (int k = 0; k < ofClass.length; k++) {
      ofClass[k] = (int) counts[k];
      right[k] = 0;
      total += ofClass[k];
      present[presentCount] = k;
      presentCount += -ofClass[k] >>> 31;
    }
    leftWeight = total;
  }

  /**
   * Rates the cut below each of the tally's entries by its gain in terms, rounded up; or 0 if it is
   * not allowed.
   *
   * @param firstApart for each rank, the first that may be parted from it
   */
  void rate(int entries, int leastSide, int[] firstApart) {
    long[] rough = roughTermOf;
    Arrays.fill(right, 0);
    tally[entries] = 0;
    long terms = rough[total] + DOUBT / 2;
    int moved = 0;
    int allowed = 0;
    long highest = 0;
    long runnerUp = 0;
    for (int i = 0; i < entries; i++) {
      int weight = Entry.number(tally[i]);
      int label = Entry.label(tally[i]);
      int above = right[label];
      int below = ofClass[label] - above;
      right[label] = above + weight;
      moved += weight;
      terms += rough[above + weight] - rough[above] + rough[below - weight] - rough[below];
      int room = Entry.rank(tally[i]) - firstApart[Entry.rank(tally[i + 1])];
      int barred = (room | (moved - leastSide) | (total - moved - leastSide)) >> 31;
      long rating = (terms - rough[moved] - rough[total - moved]) & ~barred;
      ratings[i] = rating;
      allowed += 1 + barred;
      long rise = atLeastZero(rating - highest);
      runnerUp += atLeastZero(rating - rise - runnerUp);
      highest += rise;
    }
    position = entries;
    leftWeight = total - moved;
    cuts = allowed;
    highestRating = highest;
    secondRating = runnerUp;
  }

  private static long atLeastZero(long number) {
    return number & ~(number >> 63);
  }

  /** Goes up to the next cut with at least this rating. Returns false if there is none. */
  boolean advanceTo(long rating) {
    for (int i = position - 1; i >= 0; i--) {
      // The entry after the last has no weight.
      right[Entry.label(tally[i + 1])] -= Entry.number(tally[i + 1]);
      leftWeight += Entry.number(tally[i + 1]);
      if (ratings[i] >= Math.max(rating, 1)) {
        position = i;
        return true;
      }
    }
    return false;
  }

  /** Names the present cut, for the ranks on either side of it. */
  int position() {
    return position;
  }

  int rankBelow(int cutPosition) {
    return Entry.rank(tally[cutPosition + 1]);
  }

  int rankAbove(int cutPosition) {
    return Entry.rank(tally[cutPosition]);
  }

  /** Over both sides, the sum of their classes' entropy terms less their totals' terms. */
  double terms() {
    double terms = 0;
    for (int i = 0; i < presentCount; i++) {
      terms += termOf[ofClass[present[i]] - right[present[i]]];
    }
    terms -= termOf[leftWeight];
    for (int i = 0; i < presentCount; i++) {
      terms += termOf[right[present[i]]];
    }
    return terms - termOf[total - leftWeight];
  }
}
