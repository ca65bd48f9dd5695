package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.LoneRandom;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CancellationException;

/** Gradient boosting of log loss or squared loss, by Newton's steps. */
public final class Booster {

  // Among many classes, splits are rated on so many random halvings of them. Leaves fit them all.
  private static final int MOST_HALVINGS = 3;
  private static final double LONGEST_STEP = 3;

  private final Examples examples;
  private final Random generator;
  private final LevelSearch search;
  private final int classes;
  private final int outputs;
  private final int halvings;

  /** By example: the classes' probabilities so far, or the number. */
  private final float[][] fitted;

  private float unit;

  public Booster(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    examples = new Examples(data, drawn, weightOfRow);
    generator = new LoneRandom(seed);
    classes = data.classes;
    outputs = SymmetricTrees.outputs(classes);
    halvings = Math.min(outputs, MOST_HALVINGS);
    search = new LevelSearch(examples, halvings, generator);
    fitted = new float[examples.size][];
  }

  public SymmetricTrees boost(int rounds, int depth, double rate) {
    unit = SymmetricTrees.unit(classes, rate);
    float[] start = examples.logPriors();
    float[] first = start.clone();
    if (!examples.link.isForNumbers()) {
      Link.scale(first, (float) (1 / Link.exponentiate(first)));
    }
    Arrays.setAll(fitted, i -> first.clone());
    int[][] attributes = new int[rounds][depth];
    double[][] values = new double[rounds][depth];
    short[][] leaves = new short[rounds][];
    for (int round = 0; round < rounds; round++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      setSlopes(search.slopes);
      int levels = search.grow(attributes[round], values[round]);
      attributes[round] = Arrays.copyOf(attributes[round], levels);
      values[round] = Arrays.copyOf(values[round], levels);
      leaves[round] = steps(1 << levels, rate);
      take(leaves[round]);
    }
    return new SymmetricTrees(examples.link, start, attributes, values, leaves, unit);
  }

  /** For each halving, 1 for the classes on one side of it. Few classes each get their own. */
  private float[][] sides() {
    float[][] sides = new float[halvings][classes];
    for (int h = 0; h < halvings; h++) {
      for (int k = 0; halvings < outputs && k < classes; k++) {
        int other = generator.nextInt(k + 1);
        sides[h][k] = sides[h][other];
        sides[h][other] = k & 1;
      }
      if (halvings == outputs) {
        sides[h][classes - outputs + h] = 1;
      }
    }
    return sides;
  }

  private void setSlopes(float[] slopes) {
    float[][] sides = sides();
    for (int i = 0, place = 0; i < fitted.length; i++) {
      float weight = examples.weights[i];
      float curvature = 0;
      for (float[] side : sides) {
        float share = 0;
        for (int k = 0; k < classes; k++) {
          share += side[k] * fitted[i][k];
        }
        slopes[place++] = weight * (side[examples.labels[i]] * examples.targets[i] - share);
        curvature += classes == 1 ? 1 : Math.max(0, share * (1 - share));
      }
      slopes[place++] = weight * curvature / halvings;
    }
  }

  /** Each leaf's step, in whole units. */
  private short[] steps(int leaves, double rate) {
    float[][] residuals = new float[leaves][classes];
    float[][] curvatures = new float[leaves][classes];
    for (int i = 0; i < fitted.length; i++) {
      float weight = examples.weights[i];
      float[] shares = fitted[i];
      float[] residual = residuals[search.reached[i]];
      float[] curvature = curvatures[search.reached[i]];
      Link.add(residual, -weight, shares);
      residual[examples.labels[i]] += weight * examples.targets[i];
      if (classes == 1) {
        curvature[0] += weight;
        continue;
      }
      for (int k = 0; k < shares.length; k++) {
        curvature[k] += weight * shares[k] * (1 - shares[k]);
      }
    }
    short[] steps = new short[leaves * outputs];
    for (int leaf = 0, place = 0; leaf < leaves; leaf++) {
      for (int k = classes - outputs; k < classes; k++) {
        double step = rate * residuals[leaf][k] / (curvatures[leaf][k] + search.ridge);
        step = Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step));
        long units = Math.round(step / unit);
        steps[place++] = (short) Math.max(-Short.MAX_VALUE, Math.min(Short.MAX_VALUE, units));
      }
    }
    return steps;
  }

  private void take(short[] steps) {
    if (classes == 1) {
      for (int i = 0; i < fitted.length; i++) {
        fitted[i][0] += unit * steps[search.reached[i]];
      }
      return;
    }
    // Adding to a score multiplies its probability, so only the leaves need an exponential.
    float[][] factors = new float[steps.length / outputs][classes];
    for (int leaf = 0, place = 0; leaf < factors.length; leaf++) {
      for (int k = classes - outputs; k < classes; k++) {
        factors[leaf][k] = unit * steps[place++];
      }
      Link.exponentiate(factors[leaf]);
    }
    for (int i = 0; i < fitted.length; i++) {
      float[] shares = fitted[i];
      float[] factor = factors[search.reached[i]];
      float total = 0;
      for (int k = 0; k < shares.length; k++) {
        shares[k] = shares[k] * factor[k] + 1e-20f; // Denormal numbers are slow.
        total += shares[k];
      }
      Link.scale(shares, 1 / total);
    }
  }
}
