package gudel.bridge;

import gudel.Accuracy;
import gudel.OutOfBag;
import gudel.Workers;
import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;

/** The members that Weka would train, from the same bootstraps, by our faster learners. */
public final class FastCommittee extends Committee {

  /** Something that a model answers with a number for each row and class. */
  private interface Question {
    void ask(Learner.Model member, Columns data, int[] rows, double[] out, int offset);
  }

  private final Columns test;
  private final Learner.Model[] members;

  /** Trains a bag on the given rows, or with a null bag the learner alone. */
  public FastCommittee(
      Workers workers, Learner learner, Bag bag, Columns data, int[] rows, Columns test)
      throws Exception {
    super(workers, bag == null ? 1 : bag.size - bag.first);
    this.test = test;
    members = new Learner.Model[size()];
    data.sortOn(workers);
    if (bag == null) {
      workers.forEach(1, only -> members[0] = learner.train(data, rows, data.weights));
      return;
    }
    double[] labels = Arrays.stream(rows).mapToDouble(row -> data.labels[row]).toArray();
    double[] weights = Arrays.stream(rows).mapToDouble(row -> data.weights[row]).toArray();
    rowWeights = new double[rows.length];
    Arrays.setAll(rowWeights, row -> labels[row] >= 0 ? weights[row] : Double.NaN);
    Bootstraps bootstraps = new Bootstraps(rows, weights, bag.percent);
    workers.forEach(
        members.length,
        member -> {
          boolean[] inBag = new boolean[rows.length];
          int[] drawn = bootstraps.draw(bag.seed + bag.first + member, inBag);
          members[member] = learner.train(data, drawn, null);
          if (bag.measuresAccuracy) {
            int[] ballots = members[member].ballots(data, rows);
            accuracies[member] = new Accuracy(labels, weights, ballots, inBag);
          }
        });
    rowLabels = labels;
    onTrainingRows =
        new OutOfBag.Bag() {
          @Override
          public boolean[] inBag(int member) {
            boolean[] inBag = new boolean[rows.length];
            bootstraps.draw(bag.seed + member, inBag);
            return inBag;
          }

          @Override
          public double[] ask(int member, int[] places) {
            double[] flat = new double[places.length * data.classes];
            int[] asked = Arrays.stream(places).map(place -> rows[place]).toArray();
            members[member].predict(data, asked, flat, 0);
            return flat;
          }
        };
  }

  @Override
  int classes() {
    return test.classes;
  }

  @Override
  public double[] distributions(int[] rows) throws Exception {
    return askAll(Learner.Model::predict, rows);
  }

  @Override
  public double[] leafCounts(int[] rows) throws Exception {
    return askAll(Learner.Model::countLeaves, rows);
  }

  private double[] askAll(Question question, int[] rows) throws Exception {
    int perMember = rows.length * test.classes;
    double[] flat = new double[members.length * perMember];
    workers.forEach(members.length, c -> question.ask(members[c], test, rows, flat, c * perMember));
    return flat;
  }
}
