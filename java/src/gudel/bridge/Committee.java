package gudel.bridge;

import gudel.Accuracy;
import gudel.OpenBagging;
import gudel.Predictions;
import gudel.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/** Trained members, ready to hand over their distributions in bulk. */
public final class Committee {

  private final Workers workers;
  private final OpenFilter filter;
  private final Classifier[] members;
  private final Accuracy[] accuracies;

  private Committee(
      Workers workers, OpenFilter filter, Classifier[] members, Accuracy[] accuracies) {
    this.workers = workers;
    this.filter = filter;
    this.members = members;
    this.accuracies = accuracies;
  }

  /** Trains a copy of one classifier, as a committee of one. The filter may be null. */
  public static Committee alone(
      Workers workers, Classifier learner, OpenFilter filter, Instances training) throws Exception {
    Classifier model = AbstractClassifier.makeCopy(learner);
    workers.forEach(1, only -> train(model, filter, training));
    return new Committee(workers, filter, new Classifier[] {model}, new Accuracy[1]);
  }

  /** Trains Weka's Bagging, its members side by side on the workers. */
  public static Committee bagged(
      Workers workers,
      Classifier learner,
      OpenFilter filter,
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
    train(bag, filter, training);
    return new Committee(workers, filter, bag.members(), bag.accuracies());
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

  /**
   * The members' distributions for the rows: member after member, row after row. All abstain on a
   * row that the filter removes.
   */
  public double[] distributions(Instances test) throws Exception {
    int classes = test.numClasses();
    int rows = test.numInstances();
    List<Integer> places = new ArrayList<>();
    Instances shown = shownToMembers(Predictions.withoutLabels(test), places);
    double[] flat = new double[members.length * rows * classes];
    workers.forEach(
        places.isEmpty() ? 0 : members.length,
        member -> {
          double[][] own = Predictions.of(members[member], new Instances(shown));
          for (int i = 0; i < own.length; i++) {
            System.arraycopy(own[i], 0, flat, (member * rows + places.get(i)) * classes, classes);
          }
        });
    return flat;
  }

  /** The rows that pass the filter, with each one's place among all rows added to the list. */
  private Instances shownToMembers(Instances rows, List<Integer> places) throws Exception {
    Instances shown = null;
    for (int i = 0; i < rows.numInstances(); i++) {
      Instance row = filter == null ? rows.instance(i) : filter.pass(rows.instance(i));
      if (row != null) {
        shown = shown == null ? new Instances(row.dataset(), rows.numInstances()) : shown;
        shown.add(row);
        places.add(i);
      }
    }
    return shown;
  }

  private static void train(Classifier model, OpenFilter filter, Instances data) throws Exception {
    if (filter == null) {
      model.buildClassifier(data);
    } else {
      filter.train(model, data);
    }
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
