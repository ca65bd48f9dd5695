package gudel.bridge;

import gudel.Accuracy;
import gudel.Workers;
import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;
import java.util.Random;
import weka.core.Attribute;
import weka.core.Instances;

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
    // Weka draws the bootstraps itself, from a stand-in that holds only the rows' numbers.
    Instances numbers = Tables.empty(new Attribute[] {new Attribute("row")}, rows.length);
    Tables.append(numbers, Arrays.stream(rows).asDoubleStream().toArray(), weights, false);
    workers.forEach(
        members.length,
        member -> {
          boolean[] inBag = new boolean[rows.length];
          Random generator = new Random(bag.seed + bag.first + member);
          Instances drawn = numbers.resampleWithWeights(generator, inBag, false, bag.percent);
          members[member] = learner.train(data, Folds.numbers(drawn), null);
          if (bag.measuresAccuracy) {
            int[] ballots = members[member].ballots(data, rows);
            accuracies[member] = new Accuracy(labels, weights, ballots, inBag);
          }
        });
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
