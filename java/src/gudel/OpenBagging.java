package gudel;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.WeightedInstancesHandler;

/**
 * Weka's Bagging, with the same bootstraps and the same members, opened up: it measures its
 * members' accuracy, and a member that fails fails the build.
 */
public abstract class OpenBagging extends Bagging {

  private static final long serialVersionUID = 1L;

  private Accuracy[] accuracies;

  private transient int[] groups;
  private transient boolean drawsEvenly;

  /** Null where Bagging draws in its own way. */
  private transient Bootstraps bootstraps;

  /** The next build draws as {@link Bootstraps} does with these settings. */
  public void setDrawing(int[] groupOf, boolean evenly) {
    groups = groupOf;
    drawsEvenly = evenly;
  }

  /** Whether the build should measure each member's accuracy, which takes time. */
  protected abstract boolean measuresAccuracy();

  /** Runs a job for each member, on whatever threads the subclass has. */
  protected abstract void forEachMember(Workers.Job job) throws Exception;

  /** Each member's accuracy in the last build; null for each if it was not measured. */
  public Accuracy[] accuracies() {
    return accuracies.clone();
  }

  public Classifier[] members() {
    return m_Classifiers.clone();
  }

  /** From now on these are its members. Each has an accuracy, which may be null. */
  protected void setMembers(Classifier[] members, Accuracy[] measured) {
    m_Classifiers = members.clone();
    accuracies = measured.clone();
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
    bootstraps = null;
    if (groups != null || drawsEvenly && !m_data.allInstanceWeightsIdentical()) {
      int[] rows = IntStream.range(0, m_data.size()).toArray();
      double[] weights = m_data.stream().mapToDouble(Instance::weight).toArray();
      bootstraps = new Bootstraps(rows, weights, getBagSizePercent(), groups, drawsEvenly);
    }
    forEachMember(
        c -> {
          m_Classifiers[c].buildClassifier(getTrainingSet(c));
          if (measuresAccuracy()) {
            accuracies[c] = Accuracy.of(m_Classifiers[c], m_data, inBag(this, m_data, c));
          }
        });
  }

  @Override
  protected synchronized Instances getTrainingSet(int member) throws Exception {
    if (bootstraps == null) {
      return super.getTrainingSet(member);
    }
    boolean takesWeights = m_Classifier instanceof WeightedInstancesHandler;
    double[] weights = bootstraps.weightsFor(takesWeights);
    Instances drawn = new Instances(m_data, m_data.size());
    for (int row : bootstraps.draw(getSeed() + member, null, takesWeights)) {
      drawn.add(m_data.get(row));
      drawn.lastInstance().setWeight(weights == null ? 1 : weights[row]);
    }
    return drawn;
  }

  /** Bagging keeps no record of a bootstrap, so it is drawn again. */
  public static boolean[] inBag(Bagging bag, Instances data, int member) {
    boolean[] drawn = new boolean[data.numInstances()];
    if (bag instanceof OpenBagging && ((OpenBagging) bag).bootstraps != null) {
      ((OpenBagging) bag).bootstraps.draw(bag.getSeed() + member, drawn, true);
    } else {
      Random generator = new Random(bag.getSeed() + member);
      data.resampleWithWeights(generator, drawn, true, bag.getBagSizePercent());
    }
    return drawn;
  }
}
