package gudel.fast;

/** A rank, a class and a number, packed into a long that sorts by them in this order. */
final class Entry {

  private static final int NUMBER_BITS = 26;

  /** Ranks and numbers are below this. */
  static final int LIMIT = 1 << NUMBER_BITS;

  private Entry() {}

  static long of(int rank, int label, int number) {
    return ((long) rank << Columns.CLASS_BITS | label) << NUMBER_BITS | number;
  }

  static int rank(long entry) {
    return (int) (entry >>> NUMBER_BITS + Columns.CLASS_BITS);
  }

  static int label(long entry) {
    return (int) (entry >>> NUMBER_BITS) & (1 << Columns.CLASS_BITS) - 1;
  }

  static int number(long entry) {
    return (int) entry & LIMIT - 1;
  }

  /** The rank and the class, with a number of 0. */
  static long pair(long entry) {
    return entry & -LIMIT;
  }
}
