package gudel.bridge;

import gudel.Accuracy;
import gudel.Bootstraps;
import gudel.CompactMember;
import gudel.OutOfBag;
import gudel.Workers;
import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.RandomForest;
import weka.core.Randomizable;
import weka.core.Utils;

/** The members that Weka would train, from the same bootstraps, by our faster learners. */
public final class FastCommittee extends Committee {

  private final FastFold fold;
  private final Learner.Model[] members;
  private Learner.Model[] asked;

  private FastCommittee(Workers workers, FastFold fold, int size) throws Exception {
    super(workers, size);
    this.fold = fold;
    members = new Learner.Model[size];
    asked = members;
    fold.data.sortOn(workers);
  }

  /** Whether the classifier can be trained here: in our bag, or else as it is. */
  public static boolean covers(Classifier model, boolean inBag, boolean isForNumbers) {
    if (isForNumbers) {
      return model instanceof Learner;
    }
    return Learner.like(!inBag && isBag(model) ? ((Bagging) model).getClassifier() : model) != null;
  }

  public static FastCommittee alone(Workers workers, Classifier model, FastFold fold)
      throws Exception {
    if (isBag(model)) {
      FastCommittee committee = opened(workers, model, fold, false);
      committee.asked = new Learner.Model[] {committee.asked[committee.size()]};
      return committee;
    }
    FastCommittee committee = new FastCommittee(workers, fold, 1);
    int seed = fold.seed(model instanceof Randomizable ? ((Randomizable) model).getSeed() : 0);
    Learner learner = Learner.like(model);
    Columns data = fold.data;
    workers.forEach(
        1, c -> committee.members[c] = learner.train(data, fold.rows, data.weights, seed));
    return committee;
  }

  public static FastCommittee bagged(Workers workers, Classifier learner, FastFold fold, Bag bag)
      throws Exception {
    FastCommittee committee = new FastCommittee(workers, fold, bag.size - bag.first);
    committee.train(Learner.like(learner), bag, false);
    return committee;
  }

  /** The members of Weka's Bagging or RandomForest. Its own answer follows theirs. */
  public static FastCommittee opened(
      Workers workers, Classifier model, FastFold fold, boolean measuresAccuracy) throws Exception {
    Bagging bagging = (Bagging) model;
    int size = bagging.getNumIterations();
    int percent = bagging.getBagSizePercent();
    Bag bag = new Bag(0, size, percent, bagging.getSeed(), measuresAccuracy, null, false);
    FastCommittee committee = new FastCommittee(workers, fold, size);
    Learner learner = Learner.like(bagging.getClassifier());
    committee.train(learner, bag, bagging.getRepresentCopiesUsingWeights());
    committee.asked = Arrays.copyOf(committee.members, size + 1);
    committee.asked[size] = committee::predictAsBagging;
    return committee;
  }

  /** A size that Weka refuses is left to it, so that its words reach the user. */
  private static boolean isBag(Classifier model) {
    if (model.getClass() != Bagging.class && model.getClass() != RandomForest.class) {
      return false;
    }
    Bagging bag = (Bagging) model;
    return bag.getBagSizePercent() >= 1
        && bag.getBagSizePercent() <= 100
        && bag.getNumExecutionSlots() >= 0;
  }

  private void train(Learner learner, Bag bag, boolean copiesAsWeights) throws Exception {
    Columns data = fold.data;
    int[] rows = fold.rows;
    double[] weights = new double[rows.length];
    rowLabels = new double[rows.length];
    rowWeights = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      weights[i] = data.weights[rows[i]];
      rowLabels[i] = data.targets == null ? data.labels[rows[i]] : data.targets[rows[i]];
      rowWeights[i] = data.labels[rows[i]] >= 0 ? weights[i] : Double.NaN;
    }
    int seed = fold.seed(bag.seed);
    int[] seeds = new int[bag.size];
    Random seeder = new Random(seed);
    Arrays.setAll(seeds, member -> seeder.nextInt());
    Bootstraps bootstraps = new Bootstraps(rows, weights, bag.percent, bag.groups, bag.drawsEvenly);
    double[] passed = byRow(bootstraps.weightsFor(true));
    // The columns are read faster from top to bottom than in the fold's order.
    int[] rising = rising(rows);
    workers.forEach(
        members.length,
        c -> {
          boolean[] inBag = new boolean[rows.length];
          int[] drawn = bootstraps.draw(seed + bag.first + c, inBag, true);
          double[] copies = copiesAsWeights ? copiesAmong(drawn) : null;
          int[] given = copies == null ? drawn : withCopies(copies);
          members[c] =
              learner.train(data, given, copies == null ? passed : copies, seeds[bag.first + c]);
          bag.onMember.run();
          if (bag.measuresAccuracy) {
            int[] ballots = inFoldOrder(members[c].ballots(data, rising), rising);
            accuracies[c] = new Accuracy(rowLabels, weights, ballots, inBag);
          }
        });
    onTrainingRows =
        new OutOfBag.Bag() {
          @Override
          public boolean[] inBag(int member) {
            boolean[] inBag = new boolean[rows.length];
            bootstraps.draw(seed + member, inBag, true);
            return inBag;
          }

          @Override
          public double[] ask(int member, int[] places) {
            double[] flat = new double[places.length * data.classes];
            int[] leftOut = Arrays.stream(places).map(place -> rows[place]).toArray();
            int batch = Learner.Model.batchOf(data);
            for (int start = 0; start < leftOut.length; start += batch) {
              int[] part = Arrays.copyOfRange(leftOut, start, Math.min(start + batch, leftOut.length));
              members[member].predict(data, part, flat, start * data.classes);
            }
            return flat;
          }
        };
  }

  /** From the fold's order to the data's. Null stays null. */
  private double[] byRow(double[] inFoldOrder) {
    double[] values = inFoldOrder == null ? null : new double[fold.data.labels.length];
    for (int i = 0; values != null && i < inFoldOrder.length; i++) {
      values[fold.rows[i]] = inFoldOrder[i];
    }
    return values;
  }

  private int[] rising(int[] rows) {
    BitSet set = new BitSet();
    for (int row : rows) {
      set.set(row);
    }
    int[] rising = new int[set.cardinality()];
    for (int i = 0, row = -1; i < rising.length; i++) {
      row = rising[i] = set.nextSetBit(row + 1);
    }
    return rising;
  }

  private int[] inFoldOrder(int[] ballots, int[] rows) {
    int[] ofRow = new int[fold.data.labels.length];
    for (int i = 0; i < rows.length; i++) {
      ofRow[rows[i]] = ballots[i];
    }
    int[] ordered = new int[fold.rows.length];
    for (int i = 0; i < ordered.length; i++) {
      ordered[i] = ofRow[fold.rows[i]];
    }
    return ordered;
  }

  private double[] copiesAmong(int[] drawn) {
    double[] copies = new double[fold.data.labels.length];
    for (int row : drawn) {
      copies[row]++;
    }
    return copies;
  }

  private int[] withCopies(double[] copies) {
    int[] kept = new int[fold.rows.length];
    int count = 0;
    for (int row : fold.rows) {
      kept[count] = row;
      count += Integer.signum((int) copies[row]);
    }
    return Arrays.copyOf(kept, count);
  }

  private void predictAsBagging(Columns data, int[] rows, double[] out, int offset) {
    double[] own = new double[rows.length * data.classes];
    for (Learner.Model member : members) {
      member.predict(data, rows, own, 0);
      for (int i = 0; i < own.length; i++) {
        out[offset + i] += own[i];
      }
    }
    for (int start = offset; start < offset + own.length; start += data.classes) {
      double[] sums = Arrays.copyOfRange(out, start, start + data.classes);
      if (!Utils.eq(Utils.sum(sums), 0)) {
        Utils.normalize(sums);
        System.arraycopy(sums, 0, out, start, sums.length);
      }
    }
  }

  /** As classifiers that can be saved. */
  public Classifier[] members() throws Exception {
    Classifier[] packed = new Classifier[members.length];
    workers.forEach(packed.length, c -> packed[c] = new CompactMember(members[c]));
    return packed;
  }

  @Override
  int classes() {
    return fold.data.classes;
  }

  @Override
  public int answering() {
    return asked.length;
  }

  @Override
  public double[] distributions(int[] rows) throws Exception {
    return fold.ask(workers, asked, Learner.Model::predict, rows);
  }

  @Override
  public double[] leafCounts(int[] rows) throws Exception {
    return fold.ask(workers, members, Learner.Model::countLeaves, rows);
  }
}
