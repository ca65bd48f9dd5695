package gudel.bridge;

import gudel.Accuracy;
import gudel.OpenBagging;
import gudel.Predictions;
import gudel.Workers;
import java.util.ArrayList;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/** Members trained by Weka's own Bagging and learners. */
public final class StockCommittee extends Committee {

  private final OpenFilter filter;
  private final Instances test;
  private final Classifier[] members;

  /** Trains a bag on the given rows, or with a null bag one learner. The filter may be null. */
  public StockCommittee(
      Workers workers,
      Classifier learner,
      Bag bag,
      Instances data,
      int[] rows,
      Instances test,
      OpenFilter filter)
      throws Exception {
    super(workers);
    this.filter = filter;
    this.test = test;
    Classifier copy = AbstractClassifier.makeCopy(learner);
    Instances training = Tables.select(data, rows);
    if (bag == null) {
      workers.forEach(1, only -> train(copy, filter, training));
      members = new Classifier[] {copy};
      accuracies = new Accuracy[1];
      return;
    }
    OpenBagging bagging = new SharedThreadsBagging(workers, bag.measuresAccuracy);
    bagging.setClassifier(copy);
    bagging.setNumIterations(bag.size);
    bagging.setBagSizePercent(bag.percent);
    bagging.setSeed(bag.seed);
    train(bagging, filter, training);
    members = bagging.members();
    accuracies = bagging.accuracies();
  }

  /** All members abstain on a row that the filter removes. */
  @Override
  public double[] distributions(int[] numbers) throws Exception {
    int classes = test.numClasses();
    int rows = numbers.length;
    List<Integer> places = new ArrayList<>();
    Instances unlabelled = Predictions.withoutLabels(Tables.select(test, numbers));
    Instances shown = shownToMembers(unlabelled, places);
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
