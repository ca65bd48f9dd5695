package gudel.fast;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A median-of-three quicksort that makes the same exchanges as the one behind Instances.sort. Any
 * other sort would leave equal values in another order, and so round later sums differently.
 */
final class UnstableSort {

  private static final long LOWER_HALF = 0xFFFF_FFFFL;
  private static final int BLOCK = Long.SIZE;

  // What the sort does to a run of equal keys depends on its length alone, and is remembered.
  private static final int LONG_RUN = 1024;
  private static final AtomicReferenceArray<int[]> SHUFFLES = new AtomicReferenceArray<>(LONG_RUN);

  /** Sorted by their upper 32 bits. The lower ones say where each came from. */
  private final long[] items;

  private final long[] spare;
  private final Sample unsorted;

  /** For samples of at most so many rows. */
  UnstableSort(int rows) {
    items = new long[rows];
    spare = new long[Math.min(rows, LONG_RUN)];
    unsorted = new Sample(rows);
  }

  /** Sorts a whole sample by each column in turn, leaving equal values as Weka leaves them. */
  void sort(Sample sample, Ranking... columns) {
    int size = sample.size();
    unsorted.copyFrom(sample, 0, 0, size);
    number(size);
    for (Ranking column : columns) {
      setKeys(column.rankOf, size);
      sort(0, size - 1);
    }
    for (int i = 0; i < size; i++) {
      sample.rows[i] = unsorted.rows[(int) items[i]];
      sample.weights[i] = unsorted.weights[(int) items[i]];
    }
  }

  private void number(int size) {
    for (int i = 0; i < size; i++) {
      items[i] = i;
    }
  }

  private void setKeys(int[] rankOf, int size) {
    for (int i = 0; i < size; i++) {
      int origin = (int) items[i];
      items[i] = (long) rankOf[unsorted.rows[origin]] << 32 | origin;
    }
  }

  /** Sorts from first to last inclusive. */
  private void sort(int first, int last) {
    while (last - first > 2) {
      int middle = (first + last) / 2;
      orderThree(first, middle, last);
      if (last - first + 1 < LONG_RUN && areEqual(first, last)) {
        shuffle(first, last - first + 1);
        return;
      }
      exchange(middle, last - 1);
      int pivot = partition(first, last - 1);
      sort(first, pivot - 1);
      first = pivot + 1;
    }
    if (last - first == 2) {
      orderThree(first, first + 1, last);
    } else if (last - first == 1) {
      orderTwo(first, last);
    }
  }

  private boolean areEqual(int first, int last) {
    for (int i = last; i > first; i--) {
      if ((items[i] ^ items[first]) > LOWER_HALF) {
        return false;
      }
    }
    return true;
  }

  private void shuffle(int first, int length) {
    int[] origins = SHUFFLES.get(length);
    if (origins == null) {
      origins = shuffleOfEquals(length);
      SHUFFLES.set(length, origins);
    }
    System.arraycopy(items, first, spare, 0, length);
    for (int i = 0; i < length; i++) {
      items[first + i] = spare[origins[i]];
    }
  }

  private static int[] shuffleOfEquals(int length) {
    UnstableSort equals = new UnstableSort(length);
    equals.number(length);
    equals.exchange((length - 1) / 2, length - 2);
    int pivot = equals.partition(0, length - 2);
    equals.sort(0, pivot - 1);
    equals.sort(pivot + 1, length - 1);
    int[] origins = new int[length];
    Arrays.setAll(origins, i -> (int) equals.items[i]);
    return origins;
  }

  /**
   * Moves the pivot from its parking place to its final one, and returns that. The places where the
   * scan from either end would stop are found as bits, a block at a time, so that few branches
   * depend on a key.
   */
  private int partition(int first, int parked) {
    long below = (items[parked] & ~LOWER_HALF) - 1;
    long above = (items[parked] | LOWER_HALF) + 1;
    int low = first + 1 - BLOCK;
    int high = parked - 1 + BLOCK;
    long lowStops = 0;
    long highStops = 0;
    // The places of the latest exchange, at which the scans stop at the latest.
    int lastUp = first;
    int lastDown = parked;
    while (true) {
      while (lowStops == 0) {
        low += BLOCK;
        lowStops = stopsUp(low, Math.min(BLOCK, lastDown - low + 1), below);
      }
      while (highStops == 0) {
        high -= BLOCK;
        highStops = stopsDown(high, Math.min(BLOCK, high - lastUp + 1), above);
      }
      int up = low + Long.numberOfTrailingZeros(lowStops);
      int down = high - Long.numberOfTrailingZeros(highStops);
      if (up >= down) {
        int place = Math.min(up, lastDown);
        exchange(place, parked);
        return place;
      }
      exchange(up, down);
      lastUp = up;
      lastDown = down;
      lowStops &= lowStops - 1;
      highStops &= highStops - 1;
    }
  }

  /** A bit for each item that exceeds the bound. Once none is left to look at, the scan stops. */
  private long stopsUp(int start, int count, long bound) {
    long stops = count > 0 ? 0 : 1;
    for (int i = start + count - 1; i >= start; i--) {
      stops = 2 * stops + (bound - items[i] >>> 63);
    }
    return stops;
  }

  private long stopsDown(int start, int count, long bound) {
    long stops = count > 0 ? 0 : 1;
    for (int i = start - count + 1; i <= start; i++) {
      stops = 2 * stops + (items[i] - bound >>> 63);
    }
    return stops;
  }

  private void orderThree(int low, int middle, int high) {
    orderTwo(low, middle);
    orderTwo(low, high);
    orderTwo(middle, high);
  }

  private void orderTwo(int low, int high) {
    long isReversed = ((items[high] | LOWER_HALF) - items[low]) >> 63;
    long difference = (items[low] ^ items[high]) & isReversed;
    items[low] ^= difference;
    items[high] ^= difference;
  }

  private void exchange(int one, int other) {
    long held = items[one];
    items[one] = items[other];
    items[other] = held;
  }
}
