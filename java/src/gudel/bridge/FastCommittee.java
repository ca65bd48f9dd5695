package gudel.bridge;

import gudel.Accuracy;
import gudel.Predictions;
import gudel.Workers;
import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;
import java.util.Random;
import weka.core.Attribute;
import weka.core.Instances;

/** The members that Weka would train, from the same bootstraps, by our faster learners. */
public final class FastCommittee extends Committee {

  // Training rows are scored in batches of about this many probabilities and likelihoods.
  private static final int SCORING_VALUES = 1 << 20;

  private final Columns test;
  private final Learner.Model[] members;

  /** Trains a bag on the given rows, or with a null bag the learner alone. */
  public FastCommittee(
      Workers workers, Learner learner, Bag bag, Columns data, int[] rows, Columns test)
      throws Exception {
    super(workers, bag == null ? 1 : bag.size);
    this.test = test;
    members = new Learner.Model[size()];
    if (bag == null) {
      workers.forEach(1, only -> members[0] = learner.train(data, rows, data.weights));
      return;
    }
    double[] labels = Arrays.stream(rows).mapToDouble(row -> data.labels[row]).toArray();
    double[] weights = Arrays.stream(rows).mapToDouble(row -> data.weights[row]).toArray();
    // Weka draws the bootstraps itself, from a stand-in that holds only the rows' numbers.
    Instances numbers = Tables.empty(new Attribute[] {new Attribute("row")}, rows.length);
    Tables.append(numbers, Arrays.stream(rows).asDoubleStream().toArray(), weights, false);
    workers.forEach(
        members.length,
        member -> {
          boolean[] inBag = new boolean[rows.length];
          Random generator = new Random(bag.seed + member);
          Instances drawn = numbers.resampleWithWeights(generator, inBag, false, bag.percent);
          members[member] = learner.train(data, Folds.numbers(drawn), null);
          if (bag.measuresAccuracy) {
            int[] ballots = ballots(members[member], data, rows);
            accuracies[member] = new Accuracy(labels, weights, ballots, inBag);
          }
        });
  }

  @Override
  public double[] distributions(int[] rows) throws Exception {
    int perMember = rows.length * test.classes;
    double[] flat = new double[members.length * perMember];
    workers.forEach(members.length, c -> members[c].predict(test, rows, flat, c * perMember));
    return flat;
  }

  @Override
  public double[] leafCounts(int[] rows) throws Exception {
    int perMember = rows.length * test.classes;
    double[] flat = new double[members.length * perMember];
    workers.forEach(members.length, c -> members[c].countLeaves(test, rows, flat, c * perMember));
    return flat;
  }

  private static int[] ballots(Learner.Model member, Columns data, int[] rows) {
    int batch = Math.min(rows.length, 1 + SCORING_VALUES / (data.classes + data.attributes()));
    double[] flat = new double[batch * data.classes];
    int[] ballots = new int[rows.length];
    for (int start = 0; start < rows.length; start += batch) {
      int[] part = Arrays.copyOfRange(rows, start, Math.min(start + batch, rows.length));
      member.predict(data, part, flat, 0);
      for (int i = 0; i < part.length; i++) {
        ballots[start + i] = Predictions.ballot(flat, i * data.classes, data.classes);
      }
    }
    return ballots;
  }
}
