package gudel;

import java.io.Serializable;

/** One member's weighted accuracy on labelled training rows; NaN where there are none. */
public final class Accuracy implements Serializable {

  private static final long serialVersionUID = 1L;

  /** On the whole training set. */
  public final double training;

  /** On the rows outside the member's bootstrap. */
  public final double outOfBag;

  /** Takes an entry for each row. A label that is NaN or -1 is missing. Abstaining is wrong. */
  public Accuracy(double[] labels, double[] weights, int[] ballots, boolean[] inBag) {
    double right = 0;
    double all = 0;
    double rightOutside = 0;
    double allOutside = 0;
    for (int row = 0; row < ballots.length; row++) {
      double weight = labels[row] >= 0 ? weights[row] : 0;
      double won = ballots[row] == labels[row] ? weight : 0;
      all += weight;
      right += won;
      allOutside += inBag[row] ? 0 : weight;
      rightOutside += inBag[row] ? 0 : won;
    }
    training = right / all;
    outOfBag = rightOutside / allOutside;
  }
}
