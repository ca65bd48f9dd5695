package gudel;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Weka's Bagging, with the same bootstraps and the same members, opened up: it shows its members
 * and their accuracy, and a member that fails fails the build.
 */
public abstract class OpenBagging extends Bagging {

  private static final long serialVersionUID = 1L;

  // Training rows are scored this many at a time, to bound the memory for their distributions.
  private static final int SCORING_BATCH = 4096;

  private Accuracy[] accuracies;

  /** Whether the build should measure each member's accuracy, which takes time. */
  protected abstract boolean measuresAccuracy();

  /** Runs a job for each member, on whatever threads the subclass has. */
  protected abstract void forEachMember(Workers.Job job) throws Exception;

  /** The trained members. */
  public Classifier[] members() {
    return m_Classifiers.clone();
  }

  /** Each member's accuracy in the last build; null for each if it was not measured. */
  public Accuracy[] accuracies() {
    return accuracies.clone();
  }

  /** Takes over another bag's members, and their accuracies with them. */
  @Override
  public Bagging aggregate(Bagging other) throws Exception {
    if (!(other instanceof OpenBagging)
        || ((OpenBagging) other).measuresAccuracy() != measuresAccuracy()) {
      throw new IllegalArgumentException("Only bags that are weighted alike can be aggregated.");
    }
    super.aggregate(other);
    Accuracy[] added = ((OpenBagging) other).accuracies;
    accuracies = Stream.of(accuracies, added).flatMap(Arrays::stream).toArray(Accuracy[]::new);
    return this;
  }

  @Override
  protected void buildClassifiers() throws Exception {
    accuracies = new Accuracy[m_Classifiers.length];
    double[] labels = m_data.attributeToDoubleArray(m_data.classIndex());
    double[] weights = m_data.stream().mapToDouble(Instance::weight).toArray();
    forEachMember(
        member -> {
          m_Classifiers[member].buildClassifier(getTrainingSet(member));
          if (measuresAccuracy()) {
            int[] ballots = trainingBallots(member);
            accuracies[member] = new Accuracy(labels, weights, ballots, inBag(m_data, member));
          }
        });
  }

  private int[] trainingBallots(int member) throws Exception {
    // Some learners change as they predict (IBk widens its ranges), so a copy is asked.
    Classifier copy = AbstractClassifier.makeCopy(m_Classifiers[member]);
    int[] ballots = new int[m_data.numInstances()];
    for (int start = 0; start < ballots.length; start += SCORING_BATCH) {
      int count = Math.min(SCORING_BATCH, ballots.length - start);
      Instances batch = Predictions.withoutLabels(new Instances(m_data, start, count));
      double[][] distributions = Predictions.of(copy, batch);
      for (int i = 0; i < count; i++) {
        ballots[start + i] = Predictions.ballot(distributions[i]);
      }
    }
    return ballots;
  }

  /** Bagging keeps no record of a bootstrap, so it is drawn again. */
  protected boolean[] inBag(Instances data, int member) {
    boolean[] drawn = new boolean[data.numInstances()];
    data.resampleWithWeights(new Random(m_Seed + member), drawn, true, m_BagSizePercent);
    return drawn;
  }
}
