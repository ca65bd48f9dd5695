package gudel.bridge;

import gudel.Accuracy;
import gudel.OpenBagging;
import gudel.OutOfBag;
import gudel.Query;
import gudel.Workers;
import java.util.Arrays;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.core.Instances;

/** Members trained by Weka's own ensembles and learners. A filter or passage may be null. */
public final class StockCommittee extends Committee {

  private interface Question {
    double[] ask(Query query, Classifier member) throws Exception;
  }

  private final Passage passage;
  private final Instances test;
  private final TestRows testRows;
  private final Classifier[] members;
  private Classifier[] asked;

  /** Members that are trained already. */
  private StockCommittee(Workers workers, Classifier[] members, Instances test, Passage passage) {
    super(workers, members.length);
    this.members = members.clone();
    asked = this.members;
    this.test = test;
    this.passage = passage;
    testRows = new TestRows(test, passage);
  }

  /** The members of an ensemble that is trained already. Its own answer follows theirs. */
  static StockCommittee inside(
      Workers workers, Classifier ensemble, Instances test, Passage passage) throws Exception {
    StockCommittee committee =
        new StockCommittee(workers, Ensembles.members(ensemble), test, passage);
    committee.ownWeights = Ensembles.weights(ensemble, committee.size());
    committee.asked = Arrays.copyOf(committee.members, committee.size() + 1);
    // Some learners change as they predict, so the whole does not share its members.
    workers.forEach(
        1, only -> committee.asked[committee.size()] = AbstractClassifier.makeCopy(ensemble));
    return committee;
  }

  public static StockCommittee alone(
      Workers workers, Classifier learner, Instances training, Instances test, OpenFilter filter)
      throws Exception {
    Classifier copy = AbstractClassifier.makeCopy(learner);
    Passage[] passage = new Passage[1];
    workers.forEach(1, only -> passage[0] = train(copy, filter, training));
    return new StockCommittee(workers, new Classifier[] {copy}, test, passage[0]);
  }

  public static StockCommittee bagged(
      Workers workers,
      Classifier learner,
      Instances training,
      Instances test,
      OpenFilter filter,
      Bag bag)
      throws Exception {
    SharedThreadsBagging bagging = new SharedThreadsBagging(workers, bag);
    bagging.setClassifier(AbstractClassifier.makeCopy(learner));
    bagging.setNumIterations(bag.size);
    bagging.setBagSizePercent(bag.percent);
    bagging.setSeed(bag.seed);
    Passage passage = train(bagging, filter, training);
    Classifier[] trained = Arrays.copyOfRange(Ensembles.members(bagging), bag.first, bag.size);
    StockCommittee committee = new StockCommittee(workers, trained, test, passage);
    committee.accuracies = Arrays.copyOfRange(bagging.accuracies(), bag.first, bag.size);
    committee.trainedOn(bagging.reached, bag.first == 0 ? bagging : null);
    return committee;
  }

  /** Trains any ensemble whose members we can reach. Accuracy needs unfiltered data. */
  public static StockCommittee opened(
      Workers workers,
      Classifier template,
      Instances training,
      Instances test,
      OpenFilter filter,
      boolean measuresAccuracy)
      throws Exception {
    StockCommittee whole = alone(workers, template, training, test, filter);
    Classifier ensemble = whole.members[0];
    StockCommittee committee = inside(workers, ensemble, test, whole.passage);
    Bagging bag = Ensembles.keepsBootstraps(ensemble) ? (Bagging) ensemble : null;
    committee.trainedOn(training, bag);
    workers.forEach(
        measuresAccuracy ? committee.size() : 0,
        c -> {
          boolean[] inBag = new boolean[training.numInstances()];
          Arrays.fill(inBag, true);
          if (bag != null) {
            inBag = OpenBagging.inBag(bag, training, c);
          }
          committee.accuracies[c] = Accuracy.of(committee.members[c], training, inBag);
        });
    return committee;
  }

  public Classifier[] members() {
    return members.clone();
  }

  @Override
  public int answering() {
    return asked.length;
  }

  @Override
  public double[] distributions(int[] rows) throws Exception {
    testRows.forget(); // Only leafCounts comes back to a chunk, and does so at once.
    return askAll(asked, rows, Query::distributions);
  }

  @Override
  public double[] leafCounts(int[] rows) throws Exception {
    return askAll(members, rows, Query::leafCounts);
  }

  /** All members abstain on a row that the filter removes. */
  private double[] askAll(Classifier[] asked, int[] numbers, Question question) throws Exception {
    int classes = test.numClasses();
    int rows = numbers.length;
    TestRows.Shown shown = testRows.show(numbers);
    double[] flat = new double[asked.length * rows * classes];
    Arrays.fill(flat, test.classAttribute().isNumeric() ? Double.NaN : 0);
    Query query = shown.rows == null ? null : new Query(shown.rows);
    workers.forEach(
        query == null ? 0 : asked.length,
        member -> {
          double[] answers = question.ask(query, asked[member]);
          for (int i = 0; i < shown.places.length; i++) {
            int start = (member * rows + shown.places[i]) * classes;
            System.arraycopy(answers, i * classes, flat, start, classes);
          }
        });
    return flat;
  }

  private static Passage train(Classifier model, OpenFilter filter, Instances data)
      throws Exception {
    if (filter != null) {
      return filter.train(model, data);
    }
    model.buildClassifier(data);
    return null;
  }

  /** The bag that drew the members' bootstraps from the data may be null. */
  private void trainedOn(Instances data, Bagging bag) {
    rowWeights =
        data.stream()
            .mapToDouble(row -> row.classIsMissing() ? Double.NaN : row.weight())
            .toArray();
    rowLabels = data.attributeToDoubleArray(data.classIndex());
    onTrainingRows = OutOfBag.of(bag, members, data);
  }

  @Override
  int classes() {
    return test.numClasses();
  }

  private static final class SharedThreadsBagging extends OpenBagging {
    private static final long serialVersionUID = 1L;

    private final transient Workers workers;
    private final transient Bag bag;

    /** The rows that reach the bag, which a filter may have changed. */
    private transient Instances reached;

    SharedThreadsBagging(Workers workers, Bag bag) {
      this.workers = workers;
      this.bag = bag;
      setDrawing(bag.groups, bag.drawsEvenly);
    }

    @Override
    protected boolean measuresAccuracy() {
      return bag.measuresAccuracy;
    }

    @Override
    protected void forEachMember(Workers.Job job) throws Exception {
      reached = m_data;
      workers.forEach(
          bag.size - bag.first,
          later -> {
            job.run(bag.first + later);
            bag.onMember.run();
          });
    }
  }
}
