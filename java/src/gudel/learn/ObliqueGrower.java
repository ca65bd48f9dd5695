package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.LoneRandom;
import java.util.Arrays;
import java.util.Random;

/**
 * Grows a tree by random oblique cuts. A cut is drawn between two rows with unlike targets, across
 * a few inputs in which they differ. Of several, the one that lowers the squared error most wins.
 */
public final class ObliqueGrower {

  // A threshold lies within this share of the way between the two rows, around its middle.
  private static final float SPREAD = 0.3f;
  private static final int RANDOM_PICKS = 8;

  private final Examples examples;
  private final Encoding encoding;
  private final float[][] encoded;
  private final Random generator;
  private final int terms;
  private final int classes;

  /** The examples. Those of a node are a stretch of it. */
  private final int[] order;

  private final int[] inputs;
  private final byte[] signs;
  private final float[] thresholds;
  private final int[] differing;
  private final float[] all;
  private final float[] above;
  private int tests;

  public ObliqueGrower(Columns data, int[] drawn, double[] weightOfRow, int seed, int terms) {
    examples = new Examples(data, drawn, weightOfRow);
    encoding = Encoding.of(examples);
    encoded = encoding.rows(examples);
    generator = new LoneRandom(seed);
    this.terms = terms;
    classes = data.classes;
    order = new int[examples.size];
    Arrays.setAll(order, i -> i);
    // The place after the latest test holds a cut while it is tried.
    thresholds = new float[examples.size + 1];
    inputs = new int[thresholds.length * terms];
    signs = new byte[inputs.length];
    differing = new int[encoding.width];
    all = new float[classes];
    above = new float[classes];
  }

  /** A node with fewer than the least number of different rows is a leaf. */
  public Hyperplanes grow(int least) {
    int[] from = new int[2 * examples.size + 1];
    int[] to = new int[from.length];
    int[] leafOf = new int[from.length];
    float[] leaves = new float[classes];
    int[] pureLeaf = new int[classes];
    Arrays.fill(pureLeaf, -1);
    int leafCount = 0;
    to[0] = examples.size;
    for (int node = 0; node <= 2 * tests; node++) {
      float total = addUp(from[node], to[node]);
      boolean isPure = to[node] > from[node] && unlike(from[node], from[node], to[node]) < 0;
      if (!isPure && to[node] - from[node] >= least && findCut(from[node], to[node], total)) {
        from[2 * tests + 1] = from[node];
        to[2 * tests + 1] = from[2 * tests + 2] = divide(from[node], to[node]);
        to[2 * ++tests] = to[node];
        leafOf[node] = -1;
        continue;
      }
      int label = isPure && classes > 1 ? examples.labels[order[from[node]]] : -1;
      if (label >= 0 && pureLeaf[label] >= 0) {
        leafOf[node] = pureLeaf[label];
        continue;
      }
      if (leaves.length == leafCount * classes) {
        leaves = Arrays.copyOf(leaves, 2 * leaves.length);
      }
      for (int k = 0; k < classes; k++) {
        leaves[leafCount * classes + k] = total > 0 ? all[k] / total : 1f / classes;
      }
      if (label >= 0) {
        pureLeaf[label] = leafCount;
      }
      leafOf[node] = leafCount++;
    }
    return new Hyperplanes(
        encoding,
        examples.link,
        Arrays.copyOf(leafOf, 2 * tests + 1),
        Arrays.copyOf(inputs, tests * terms),
        Arrays.copyOf(signs, tests * terms),
        Arrays.copyOf(thresholds, tests),
        Arrays.copyOf(leaves, leafCount * classes));
  }

  /** Sums the weighted targets by class, and returns the weight. */
  private float addUp(int from, int to) {
    Arrays.fill(all, 0);
    float total = 0;
    for (int i = from; i < to; i++) {
      all[examples.labels[order[i]]] += examples.weights[order[i]] * examples.targets[order[i]];
      total += examples.weights[order[i]];
    }
    return total;
  }

  private boolean differ(int one, int other) {
    return examples.labels[one] != examples.labels[other]
        || examples.targets[one] != examples.targets[other];
  }

  /** The next example after a place, going round the stretch, with another target; or -1. */
  private int unlike(int place, int from, int to) {
    for (int step = 1; step < to - from; step++) {
      int next = order[place + step < to ? place + step : place + step - (to - from)];
      if (differ(order[place], next)) {
        return next;
      }
    }
    return -1;
  }

  private boolean findCut(int from, int to, float total) {
    float best = -1;
    for (int tries = 0; tries < 2 * Math.sqrt(examples.data.values.length); tries++) {
      int place = from + generator.nextInt(to - from);
      int other = order[place];
      for (int picks = 0; !differ(order[place], other); picks++) {
        boolean isRare = picks >= RANDOM_PICKS;
        other = isRare ? unlike(place, from, to) : order[from + generator.nextInt(to - from)];
      }
      float score = drawCut(encoded[order[place]], encoded[other]) ? rate(from, to, total) : -1;
      if (score > best) {
        best = score;
        System.arraycopy(inputs, (tests + 1) * terms, inputs, tests * terms, terms);
        System.arraycopy(signs, (tests + 1) * terms, signs, tests * terms, terms);
        thresholds[tests] = thresholds[tests + 1];
      }
    }
    return best >= 0;
  }

  /** Whether the two rows can be parted. */
  private boolean drawCut(float[] high, float[] low) {
    int count = 0;
    for (int j = 0; j < high.length; j++) {
      differing[count] = j;
      count += high[j] != low[j] ? 1 : 0;
    }
    int first = (tests + 1) * terms;
    for (int term = first; term < first + terms; term++) {
      int place = count > 0 ? generator.nextInt(count) : -1;
      inputs[term] = place < 0 ? 0 : differing[place];
      signs[term] = (byte) (place < 0 ? 0 : high[inputs[term]] > low[inputs[term]] ? 1 : -1);
      if (place >= 0) {
        differing[place] = differing[--count];
      }
    }
    if (signs[first] == 0) {
      return false;
    }
    float top = sum(high, tests + 1);
    float bottom = sum(low, tests + 1);
    float threshold = bottom + (top - bottom) * (0.5f + SPREAD * (generator.nextFloat() - 0.5f));
    // With few digits it makes a smaller file.
    float rounded = Float.intBitsToFloat(Float.floatToRawIntBits(threshold) & 0xffff0000);
    thresholds[tests + 1] = (bottom < rounded && rounded < top ? rounded : threshold) + 0f;
    return bottom <= threshold && threshold < top;
  }

  private float sum(float[] row, int test) {
    float sum = 0;
    for (int term = test * terms; term < (test + 1) * terms; term++) {
      sum += signs[term] * row[inputs[term]];
    }
    return sum;
  }

  private int sideOf(int example, int test) {
    return Hyperplanes.side(sum(encoded[example], test), thresholds[test]);
  }

  private float rate(int from, int to, float total) {
    Arrays.fill(above, 0);
    float weightAbove = 0;
    for (int i = from; i < to; i++) {
      int example = order[i];
      float weight = sideOf(example, tests + 1) * examples.weights[example];
      above[examples.labels[example]] += weight * examples.targets[example];
      weightAbove += weight;
    }
    float ofAbove = 0;
    float ofBelow = 0;
    for (int k = 0; k < classes; k++) {
      ofAbove += above[k] * above[k];
      ofBelow += (all[k] - above[k]) * (all[k] - above[k]);
    }
    return weightAbove < total ? ofAbove / weightAbove + ofBelow / (total - weightAbove) : -1;
  }

  /** Moves the examples below the latest cut to the front, and returns where the others start. */
  private int divide(int from, int to) {
    int middle = from;
    for (int i = from; i < to; i++) {
      int example = order[i];
      order[i] = order[middle];
      order[middle] = example;
      middle += 1 - sideOf(example, tests);
    }
    return middle;
  }
}
