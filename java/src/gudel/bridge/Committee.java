package gudel.bridge;

import gudel.Accuracy;
import gudel.OpenBagging;
import gudel.Predictions;
import gudel.Workers;
import java.util.Arrays;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instances;

/** Trained members, ready to hand over their distributions in bulk. */
public final class Committee {

  private final Workers workers;
  private final Classifier[] members;
  private final Accuracy[] accuracies;

  private Committee(Workers workers, Classifier[] members, Accuracy[] accuracies) {
    this.workers = workers;
    this.members = members;
    this.accuracies = accuracies;
  }

  /** Trains a copy of one classifier, as a committee of one. */
  public static Committee alone(Workers workers, Classifier learner, Instances training)
      throws Exception {
    Classifier model = AbstractClassifier.makeCopy(learner);
    workers.forEach(1, only -> model.buildClassifier(training));
    return new Committee(workers, new Classifier[] {model}, new Accuracy[1]);
  }

  /** Trains Weka's Bagging, its members side by side on the workers. */
  public static Committee bagged(
      Workers workers,
      Classifier learner,
      Instances training,
      int size,
      int percent,
      int seed,
      boolean measureAccuracy)
      throws Exception {
    OpenBagging bag = new SharedThreadsBagging(workers, measureAccuracy);
    bag.setClassifier(AbstractClassifier.makeCopy(learner));
    bag.setNumIterations(size);
    bag.setBagSizePercent(percent);
    bag.setSeed(seed);
    bag.buildClassifier(training);
    return new Committee(workers, bag.members(), bag.accuracies());
  }

  public int size() {
    return members.length;
  }

  public double[] trainingAccuracy() {
    return Arrays.stream(accuracies).mapToDouble(accuracy -> accuracy.training).toArray();
  }

  public double[] outOfBagAccuracy() {
    return Arrays.stream(accuracies).mapToDouble(accuracy -> accuracy.outOfBag).toArray();
  }

  /** The members' distributions for the rows: member after member, row after row. */
  public double[] distributions(Instances test) throws Exception {
    int classes = test.numClasses();
    int rows = test.numInstances();
    double[] flat = new double[members.length * rows * classes];
    workers.forEach(
        members.length,
        member -> {
          double[][] own = Predictions.of(members[member], Predictions.withoutLabels(test));
          for (int i = 0; i < rows; i++) {
            System.arraycopy(own[i], 0, flat, (member * rows + i) * classes, classes);
          }
        });
    return flat;
  }

  private static final class SharedThreadsBagging extends OpenBagging {
    private static final long serialVersionUID = 1L;

    private final transient Workers workers;
    private final boolean measureAccuracy;

    SharedThreadsBagging(Workers workers, boolean measureAccuracy) {
      this.workers = workers;
      this.measureAccuracy = measureAccuracy;
    }

    @Override
    protected boolean measuresAccuracy() {
      return measureAccuracy;
    }

    @Override
    protected void forEachMember(Workers.Job job) throws Exception {
      workers.forEach(getNumIterations(), job);
    }
  }
}
