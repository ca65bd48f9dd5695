package gudel.bridge;

import gudel.Workers;
import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.stream.IntStream;
import weka.core.Instances;

/** One fold's data as the faster learners take it, behind a filter or not. */
public abstract class FastFold {

  /** Something that a model answers with a number for each row and class. */
  interface Question {
    void ask(Learner.Model model, Columns data, int[] rows, double[] out, int offset);
  }

  final Columns data;
  final int[] rows;

  private FastFold(Columns data, int[] rows) {
    this.data = data;
    this.rows = rows;
  }

  /** The seed of a model that was given this one. */
  abstract int seed(int given);

  /** The answers for these test rows: model after model, row after row. */
  abstract double[] ask(Workers workers, Learner.Model[] models, Question question, int[] asked)
      throws Exception;

  public static FastFold of(Columns data, int[] rows, Columns test) {
    return new FastFold(data, rows) {
      @Override
      int seed(int given) {
        return given;
      }

      @Override
      double[] ask(Workers workers, Learner.Model[] models, Question question, int[] asked)
          throws Exception {
        return answers(workers, models, question, test, asked);
      }
    };
  }

  /** FilteredClassifier seeds the model itself. All abstain on a row that the filter removes. */
  public static FastFold behind(Filtered filtered, Instances test) {
    int seed = filtered.seed;
    TestRows testRows = new TestRows(test, filtered.passage);
    return new FastFold(new Columns(filtered.training), upTo(filtered.training.size())) {
      @Override
      int seed(int given) {
        return seed;
      }

      @Override
      double[] ask(Workers workers, Learner.Model[] models, Question question, int[] asked)
          throws Exception {
        TestRows.Shown shown = testRows.show(asked);
        int passed = shown.places.length;
        double[] flat = new double[models.length * asked.length * data.classes];
        if (passed > 0) {
          double[] own = answers(workers, models, question, new Columns(shown.rows), upTo(passed));
          for (int i = 0; i < models.length * passed; i++) {
            int place = i / passed * asked.length + shown.places[i % passed];
            System.arraycopy(own, i * data.classes, flat, place * data.classes, data.classes);
          }
        }
        return flat;
      }
    };
  }

  private static int[] upTo(int count) {
    return IntStream.range(0, count).toArray();
  }

  private static double[] answers(
      Workers workers, Learner.Model[] models, Question question, Columns test, int[] rows)
      throws Exception {
    int perModel = rows.length * test.classes;
    double[] flat = new double[models.length * perModel];
    workers.forEach(models.length, c -> question.ask(models[c], test, rows, flat, c * perModel));
    return flat;
  }
}
