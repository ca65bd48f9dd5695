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

  private UnstableSort() {}

  /** The lower 32 bits ride along, and are never compared. */
  static void byUpperHalf(long[] items) {
    long[] spare = new long[Math.min(items.length, SHUFFLES.length())];
    sort(items, 0, items.length - 1, BELOW_ALL, ABOVE_ALL, spare);
  }

  /** Sorts from first to last inclusive, whose keys are known to lie from least to most. */
  private static void sort(long[] items, int first, int last, long least, long most, long[] spare) {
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
      orderThree(items, first, middle, last);
      exchange(items, middle, last - 1);
      int pivot = partition(items, first, last - 1);
      long key = items[pivot] >> 32;
      sort(items, first, pivot - 1, least, key, spare);
      first = pivot + 1;
      least = key;
    }
    if (last - first == 2) {
      orderThree(items, first, first + 1, last);
    } else if (last - first == 1) {
      orderTwo(items, first, last);
    }
  }

  private static long[] shuffleOfEquals(int length) {
    long[] origins = SHUFFLES.get(length);
    if (origins == null) {
      origins = new long[length];
      Arrays.setAll(origins, i -> i);
      byUpperHalf(origins);
      SHUFFLES.set(length, origins);
    }
    return origins;
  }

  /** Moves the pivot from its parking place to its final one, and returns that. */
  private static int partition(long[] items, int first, int parked) {
    long leastEqual = items[parked] & ~LOWER_HALF;
    long greatestEqual = items[parked] | LOWER_HALF;
    int up = first + 1;
    for (int down = parked - 1; ; exchange(items, up++, down--)) {
      while (items[up] < leastEqual) {
        up++;
      }
      while (items[down] > greatestEqual) {
        down--;
      }
      if (up >= down) {
        exchange(items, up, parked);
        return up;
      }
    }
  }

  private static void orderThree(long[] items, int low, int middle, int high) {
    orderTwo(items, low, middle);
    orderTwo(items, low, high);
    orderTwo(items, middle, high);
  }

  private static void orderTwo(long[] items, int low, int high) {
    if (items[low] > (items[high] | LOWER_HALF)) {
      exchange(items, low, high);
    }
  }

  private static void exchange(long[] items, int one, int other) {
    long held = items[one];
    items[one] = items[other];
    items[other] = held;
  }
}
