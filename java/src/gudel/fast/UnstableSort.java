package gudel.fast;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A median-of-three quicksort that makes the same exchanges as the one behind Instances.sort. Any
 * other sort would leave equal values in another order, and so round later sums differently.
 */
final class UnstableSort {

  private static final long LOWER_HALF = 0xFFFF_FFFFL;
  private static final long BELOW_ALL = -1;
  private static final long ABOVE_ALL = Long.MAX_VALUE;

  // What the sort does to a run of equal keys depends on its length alone, and is remembered.
  private static final AtomicReferenceArray<long[]> SHUFFLES = new AtomicReferenceArray<>(1024);

  private final long[] items;
  private final long[] spare;
  private final int[] notLess;
  private final int[] notGreater;

  /** Items are sorted by their upper 32 bits. The lower ones ride along. */
  UnstableSort(long[] items) {
    this.items = items;
    spare = new long[Math.min(items.length, SHUFFLES.length())];
    notLess = new int[items.length];
    notGreater = new int[items.length];
  }

  /** Sorts the items as they are now. */
  void sort() {
    sort(0, items.length - 1, BELOW_ALL, ABOVE_ALL);
  }

  /** Sorts from first to last inclusive, whose keys are known to lie from least to most. */
  private void sort(int first, int last, long least, long most) {
    while (last - first > 2) {
      int length = last - first + 1;
      if (least == most && length < spare.length) {
        long[] origins = shuffleOfEquals(length);
        System.arraycopy(items, first, spare, 0, length);
        for (int i = 0; i < length; i++) {
          items[first + i] = spare[(int) origins[i]];
        }
        return;
      }
      int middle = (first + last) / 2;
      orderThree(first, middle, last);
      exchange(middle, last - 1);
      int pivot = partition(first, last - 1);
      long key = items[pivot] >> 32;
      sort(first, pivot - 1, least, key);
      first = pivot + 1;
      least = key;
    }
    if (last - first == 2) {
      orderThree(first, first + 1, last);
    } else if (last - first == 1) {
      orderTwo(first, last);
    }
  }

  private static long[] shuffleOfEquals(int length) {
    long[] origins = SHUFFLES.get(length);
    if (origins == null) {
      origins = new long[length];
      Arrays.setAll(origins, i -> i);
      new UnstableSort(origins).sort();
      SHUFFLES.set(length, origins);
    }
    return origins;
  }

  /**
   * Moves the pivot from its parking place to its final one, and returns that. The places where a
   * scan from either end would stop are listed first, by sign bits, so that no branch depends on a
   * key.
   */
  private int partition(int first, int parked) {
    int pivot = (int) (items[parked] >> 32);
    int highs = 0;
    int lows = 0;
    for (int i = first; i <= parked; i++) {
      int key = (int) (items[i] >> 32);
      notLess[highs] = i;
      notGreater[lows] = i;
      highs += ~(key - pivot) >>> 31;
      lows += ~(pivot - key) >>> 31;
    }
    // The two ends are in place already.
    int up = notLess[0] == first ? 1 : 0;
    int down = lows - 2;
    while (notLess[up] < notGreater[down]) {
      exchange(notLess[up++], notGreater[down--]);
    }
    int place = Math.min(notLess[up], notGreater[down + 1]);
    exchange(place, parked);
    return place;
  }

  private void orderThree(int low, int middle, int high) {
    orderTwo(low, middle);
    orderTwo(low, high);
    orderTwo(middle, high);
  }

  private void orderTwo(int low, int high) {
    if (items[low] > (items[high] | LOWER_HALF)) {
      exchange(low, high);
    }
  }

  private void exchange(int one, int other) {
    long held = items[one];
    items[one] = items[other];
    items[other] = held;
  }
}
