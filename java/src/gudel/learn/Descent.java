package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.LoneRandom;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/** Trains a network by stochastic gradient descent, a row at a time. The rate falls evenly to 0. */
public final class Descent {

  private static final int LINEAR_PASSES = 20;
  private static final int HIDDEN_PASSES = 100;
  private static final double FIRST_RATE = 0.1;
  private static final double FIRST_SPREAD = 0.3;
  private static final int STEPS_A_SHRINKING = 64;

  private final Examples examples;
  private final Random generator;
  private final Network network;
  private final float[][] inputs;

  /** The root of the mean squared length of the inputs, with the bias. */
  private final double length;

  public Descent(Columns data, int[] drawn, double[] weightOfRow, int seed, int hidden) {
    examples = new Examples(data, drawn, weightOfRow);
    generator = new LoneRandom(seed);
    Encoding encoding = Encoding.of(examples);
    inputs = encoding.rows(examples);
    double squares = 0;
    for (float[] input : inputs) {
      for (float value : input) {
        squares += value * value;
      }
    }
    length = Math.sqrt(1 + squares / Math.max(1, inputs.length));
    float[][] first = new float[encoding.width + 1][data.classes + hidden];
    network = new Network(encoding, examples.link, first, new float[hidden][data.classes]);
    randomise(first, data.classes, length);
    randomise(network.second, 0, Math.sqrt(hidden));
    System.arraycopy(examples.logPriors(), 0, first[encoding.width], 0, data.classes);
  }

  public Network train(int mostSteps, double ridge) {
    int[] order = inProportion();
    long passes = network.second.length == 0 ? LINEAR_PASSES : HIDDEN_PASSES;
    int steps = (int) Math.min(mostSteps, passes * order.length);
    float[] sums = new float[network.first[0].length];
    float[] scores = new float[examples.data.classes];
    for (int step = 0; step < steps; step++) {
      int example = Examples.draw(order, step % order.length, generator);
      double rate = FIRST_RATE / length * (1 - step / (double) steps);
      forward(inputs[example], sums, scores);
      toResiduals(scores, example);
      backward(inputs[example], sums, scores, (float) rate);
      if ((step + 1) % STEPS_A_SHRINKING == 0) {
        shrink((float) (1 / (1 + STEPS_A_SHRINKING * rate * ridge / order.length)));
      }
    }
    return network;
  }

  private void randomise(float[][] layer, int from, double divisor) {
    for (float[] weights : layer) {
      for (int i = from; i < weights.length; i++) {
        weights[i] = (float) (generator.nextGaussian() * FIRST_SPREAD / divisor);
      }
    }
  }

  /** The sums are those of the first layer. */
  private void forward(float[] input, float[] sums, float[] scores) {
    System.arraycopy(network.first[input.length], 0, sums, 0, sums.length);
    for (int j = 0; j < input.length; j++) {
      if (input[j] != 0) {
        Link.add(sums, input[j], network.first[j]);
      }
    }
    for (int k = 0; k < scores.length; k++) {
      float score = sums[k];
      for (int unit = 0; unit < network.second.length; unit++) {
        score += Math.max(sums[scores.length + unit], 0) * network.second[unit][k];
      }
      scores[k] = score;
    }
  }

  /** That of a number is clipped, as by Huber's loss, so that no step can run away. */
  private void toResiduals(float[] scores, int example) {
    double total = examples.link.isForNumbers() ? 1 : Link.exponentiate(scores);
    Link.scale(scores, (float) (-1 / total));
    int label = examples.labels[example];
    scores[label] = Math.max(-1, Math.min(1, scores[label] + examples.targets[example]));
  }

  /** The sums become their slopes. */
  private void backward(float[] input, float[] sums, float[] residuals, float rate) {
    for (int unit = 0; unit < network.second.length; unit++) {
      float sum = sums[residuals.length + unit];
      float isActive = 1 - (Float.floatToRawIntBits(sum) >>> 31);
      float[] weights = network.second[unit];
      float slope = 0;
      for (int k = 0; k < residuals.length; k++) {
        slope += weights[k] * residuals[k];
        weights[k] += rate * isActive * sum * residuals[k];
      }
      sums[residuals.length + unit] = isActive * slope;
    }
    System.arraycopy(residuals, 0, sums, 0, residuals.length);
    Link.add(network.first[input.length], rate, sums);
    for (int j = 0; j < input.length; j++) {
      if (input[j] != 0) {
        Link.add(network.first[j], rate * input[j], sums);
      }
    }
  }

  private void shrink(float factor) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    for (int j = 0; j < network.encoding.width; j++) {
      Link.scale(network.first[j], factor);
    }
  }

  /** The examples, each about as often as its weight says. */
  private int[] inProportion() {
    IntStream.Builder order = IntStream.builder();
    double owed = 0.5;
    for (int i = 0; i < examples.size; i++) {
      for (owed += examples.weights[i]; owed >= 1; owed--) {
        order.add(i);
      }
    }
    return order.build().toArray();
  }
}
