package gudel.learn;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Grows a symmetric tree on histograms: for each level, the one question that gains most. */
final class LevelSearch {

  // Beyond two levels, a tree stays so shallow that its leaves have this many rows on average.
  private static final int ROWS_A_LEAF = 16;

  /** It is added to a leaf's curvature, and so shrinks the steps of small leaves. */
  final float ridge;

  /** For the caller to fill. Example after example: its gradients, and then their curvature. */
  final float[] slopes;

  /** Each example's leaf. */
  final int[] reached;

  private final Random generator;
  private final Bins[] bins;
  private final int[] attributes;
  private final double draws;
  private final int width;
  private final float[] gains = new float[Bins.MOST];
  private float[] histogram = {};

  LevelSearch(Examples examples, int gradients, Random generator) {
    this.generator = generator;
    bins = new Bins[examples.data.values.length];
    Arrays.setAll(bins, a -> new Bins(examples, a, generator));
    attributes = IntStream.range(0, bins.length).filter(a -> bins[a].values.length > 0).toArray();
    boolean isForNumbers = examples.link.isForNumbers();
    ridge = isForNumbers ? 3 : 1;
    draws = Math.min(attributes.length, (isForNumbers ? 3 : 1) * Math.sqrt(attributes.length));
    width = gradients + 1;
    slopes = new float[examples.size * width];
    reached = new int[examples.size];
  }

  /** Fills in each level's question. Returns how many levels gained something. */
  int grow(int[] asked, double[] values) {
    Arrays.fill(reached, 0);
    int level = 0;
    while (level < asked.length && hasRowsFor(level + 1) && deepen(level, asked, values)) {
      level++;
    }
    return level;
  }

  private boolean hasRowsFor(int levels) {
    return levels <= 2 || reached.length >> levels >= ROWS_A_LEAF;
  }

  private boolean deepen(int level, int[] asked, double[] values) {
    float best = 0;
    int bestBin = 0;
    for (int draw = 0; draw < draws; draw++) {
      int attribute = Examples.draw(attributes, draw, generator);
      rate(bins[attribute], 1 << level);
      for (int bin = 1; bin <= bins[attribute].values.length; bin++) {
        if (gains[bin] > best) {
          best = gains[bin];
          asked[level] = attribute;
          bestBin = bin;
        }
      }
    }
    if (bestBin > 0) {
      Bins column = bins[asked[level]];
      values[level] = column.values[bestBin - 1];
      divide(column.ofExample, bestBin, column.isNumeric ? Bins.MOST : bestBin);
    }
    return bestBin > 0;
  }

  /** The bins from the first to the last answer yes. */
  private void divide(byte[] binOf, int first, int last) {
    for (int i = 0; i < reached.length; i++) {
      reached[i] = 2 * reached[i] + (~(binOf[i] - first | last - binOf[i]) >>> 31);
    }
  }

  private void rate(Bins column, int leaves) {
    int count = column.values.length + 1;
    if (histogram.length < leaves * count * width) {
      histogram = new float[leaves * Bins.MOST * width];
    }
    Arrays.fill(histogram, 0, leaves * count * width, 0);
    fill(histogram, column.ofExample, count);
    Arrays.fill(gains, 0);
    float[] all = new float[width];
    float[] yes = new float[width];
    for (int leaf = 0; leaf < leaves; leaf++) {
      addGains(leaf * count * width, count, column.isNumeric, all, yes);
    }
  }

  /** There is one gradient, or there are three. Both are written out, for speed. */
  private void fill(float[] cells, byte[] binOf, int count) {
    for (int i = 0; width == 2 && i < reached.length; i++) {
      int cell = 2 * (reached[i] * count + binOf[i]);
      cells[cell] += slopes[2 * i];
      cells[cell + 1] += slopes[2 * i + 1];
    }
    for (int i = 0; width == 4 && i < reached.length; i++) {
      int cell = 4 * (reached[i] * count + binOf[i]);
      cells[cell] += slopes[4 * i];
      cells[cell + 1] += slopes[4 * i + 1];
      cells[cell + 2] += slopes[4 * i + 2];
      cells[cell + 3] += slopes[4 * i + 3];
    }
  }

  private void addGains(int start, int count, boolean isNumeric, float[] all, float[] yes) {
    int last = width - 1;
    float whole = 0;
    for (int g = 0; g < width; g++) {
      float sum = 0;
      for (int cell = start + g; cell < start + count * width; cell += width) {
        sum += histogram[cell];
      }
      all[g] = sum;
      yes[g] = 0;
      whole += g < last ? sum * sum : 0;
    }
    whole /= all[last] + ridge;
    for (int bin = count - 1; bin > 0 && all[last] > 0; bin--) {
      int cell = start + bin * width;
      float ofYes = 0;
      float ofNo = 0;
      for (int g = 0; g < last; g++) {
        float sum = yes[g] = (isNumeric ? yes[g] : 0) + histogram[cell + g];
        ofYes += sum * sum;
        ofNo += (all[g] - sum) * (all[g] - sum);
      }
      yes[last] = (isNumeric ? yes[last] : 0) + histogram[cell + last];
      gains[bin] += ofYes / (yes[last] + ridge) + ofNo / (all[last] - yes[last] + ridge) - whole;
    }
  }
}
