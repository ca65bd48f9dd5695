package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;

/** A linear model of the encoded inputs, plus any number of rectified hidden units. */
public final class Network implements Learner.Model {

  final Encoding encoding;
  private final Link link;

  /** By input, with the bias last: its weights on the scores, and then on the hidden units. */
  final float[][] first;

  /** By hidden unit, its weights on the scores. */
  final float[][] second;

  Network(Encoding encoding, Link link, float[][] first, float[][] second) {
    this.encoding = encoding;
    this.link = link;
    this.first = first;
    this.second = second;
  }

  public static Network of(Object[] parts) {
    Encoding encoding = Encoding.of((Object[]) parts[0]);
    Link link = new Link((double[]) parts[1]);
    return new Network(encoding, link, (float[][]) parts[2], (float[][]) parts[3]);
  }

  @Override
  public Object[] parts() {
    return new Object[] {encoding.parts(), link.moments, first, second};
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    float[][] inputs = encoding.columns(data, rows);
    float[][] sums = new float[first[0].length][rows.length];
    for (int k = 0; k < sums.length; k++) {
      Arrays.fill(sums[k], first[inputs.length][k]);
      for (int j = 0; j < inputs.length; j++) {
        Link.add(sums[k], first[j][k], inputs[j]);
      }
    }
    for (int unit = 0; unit < second.length; unit++) {
      float[] hidden = sums[data.classes + unit];
      for (int i = 0; i < hidden.length; i++) {
        hidden[i] = Math.max(hidden[i], 0);
      }
      for (int k = 0; k < data.classes; k++) {
        Link.add(sums[k], second[unit][k], hidden);
      }
    }
    link.answer(Arrays.copyOf(sums, data.classes), out, offset);
  }
}
