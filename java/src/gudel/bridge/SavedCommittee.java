package gudel.bridge;

import gudel.CompactMember;
import gudel.Predictions;
import gudel.Query;
import gudel.Workers;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.core.Instances;

/** Members that were trained earlier, on a batch of new rows. No answer depends on another row. */
public final class SavedCommittee extends Committee {

  private final Classifier[] members;
  private final Ranges[] ranges;
  private final int[] bags;
  private final Instances rows;
  private final Query query;

  /**
   * The mean of each of the members' bags answers, unless each member is a bag of its own. The
   * ranges are one for each member, or none.
   */
  public SavedCommittee(
      Workers workers, Classifier[] members, Ranges[] ranges, int[] bags, Instances rows) {
    super(workers, Arrays.stream(bags).max().orElse(-1) + 1);
    this.bags = bags;
    this.members = members;
    this.ranges = ranges;
    this.rows = Predictions.withoutLabels(rows);
    query = new Query(this.rows);
  }

  /** The numbers are those of the whole batch. */
  @Override
  public double[] distributions(int[] numbers) throws Exception {
    boolean areMeans = size() < members.length;
    return ofAll(c -> areMeans ? query.mean(c, bags, this::ask) : ask(c));
  }

  @Override
  public double[] leafCounts(int[] numbers) throws Exception {
    return ofAll(c -> query.leafCounts(members[c]));
  }

  @Override
  int classes() {
    return rows.numClasses();
  }

  private double[] ofAll(Query.Answers answers) throws Exception {
    double[][] each = new double[size()][];
    // Waking a thread takes longer than one row does. Compact members keep no trace of a failure.
    if (rows.size() == 1 && Arrays.stream(members).allMatch(CompactMember.class::isInstance)) {
      try {
        for (int c = 0; c < each.length; c++) {
          each[c] = answers.of(c);
        }
        return Predictions.flat(each);
      } catch (StackOverflowError tooDeep) {
        // The workers have larger stacks.
      }
    }
    workers.forEach(each.length, c -> each[c] = answers.of(c));
    return Predictions.flat(each);
  }

  private double[] ask(int member) throws Exception {
    if (ranges.length == 0 || ranges[member].isEmpty()) {
      return query.distributions(members[member]);
    }
    double[][] answers = new double[rows.size()][];
    for (int i = 0; i < answers.length; i++) {
      answers[i] = Query.of(rows.get(i)).distributions(members[member]);
      ranges[member].restore();
    }
    return Predictions.flat(answers);
  }
}
