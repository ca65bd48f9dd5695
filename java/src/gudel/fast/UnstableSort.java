package gudel.fast;

/**
 * A median-of-three quicksort that makes the same exchanges as the one behind Instances.sort. Any
 * other sort would leave equal values in another order, and so round later sums differently.
 */
final class UnstableSort {

  private static final long LOWER_HALF = 0xFFFF_FFFFL;

  private UnstableSort() {}

  /** Sorts from first to last inclusive. The lower 32 bits ride along, and are never compared. */
  static void byUpperHalf(long[] items, int first, int last) {
    while (last - first > 2) {
      int middle = (first + last) / 2;
      orderThree(items, first, middle, last);
      exchange(items, middle, last - 1);
      int pivot = partition(items, first, last - 1);
      byUpperHalf(items, first, pivot - 1);
      first = pivot + 1;
    }
    if (last - first == 2) {
      orderThree(items, first, first + 1, last);
    } else if (last - first == 1) {
      orderTwo(items, first, last);
    }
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
