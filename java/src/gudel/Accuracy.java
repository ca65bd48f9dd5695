package gudel;

import java.io.Serializable;
import java.util.function.IntPredicate;
import weka.core.Instance;
import weka.core.Instances;

/** One member's weighted accuracy on labelled training rows; NaN where there are none. */
public final class Accuracy implements Serializable {

  private static final long serialVersionUID = 1L;

  /** On the whole training set. */
  public final double training;

  /** On the rows outside the member's bootstrap. */
  public final double outOfBag;

  /** Scores the member's ballots, one for each row of the data. Abstaining is wrong. */
  public Accuracy(Instances data, int[] ballots, boolean[] inBag) {
    training = over(data, ballots, row -> true);
    outOfBag = over(data, ballots, row -> !inBag[row]);
  }

  private static double over(Instances data, int[] ballots, IntPredicate counts) {
    double right = 0;
    double all = 0;
    for (int i = 0; i < ballots.length; i++) {
      Instance row = data.instance(i);
      if (counts.test(i) && !row.classIsMissing()) {
        all += row.weight();
        right += ballots[i] == row.classValue() ? row.weight() : 0;
      }
    }
    return right / all;
  }
}
