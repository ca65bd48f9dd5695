package gudel.learn;

import gudel.fast.Columns;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Some rows' columns, and after them the derived ones. Each is made when it is first needed. */
public final class DerivedColumns {

  // Saved models hold the places of these steps and parts.
  private enum Step {
    CALENDAR,
    RATIO,
    SUM,
    LOOKUP,
    WORDS
  }

  private static final ChronoField[] PARTS = {
    ChronoField.MINUTE_OF_DAY, ChronoField.HOUR_OF_DAY, ChronoField.DAY_OF_WEEK,
    ChronoField.DAY_OF_MONTH, ChronoField.MONTH_OF_YEAR, ChronoField.DAY_OF_YEAR
  };
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+|[!?]");
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final Columns data;
  private final int[] rows;
  private final double[][] made;

  /** For each derived column its step and two arguments, its rising keys, and their values. */
  private final Object[] recipe;

  DerivedColumns(Object[] recipe, Columns data, int[] rows) {
    this.recipe = recipe;
    this.data = data;
    this.rows = rows;
    made = new double[data.values.length + ((int[][]) recipe[0]).length][];
  }

  int size() {
    return made.length;
  }

  double[] get(int column) {
    return made[column] == null ? made[column] = make(column) : made[column];
  }

  private double[] make(int column) {
    double[] cells = new double[rows.length];
    int place = column - data.values.length;
    if (place < 0) {
      Arrays.setAll(cells, i -> data.values[column][rows[i]]);
      return cells;
    }
    int[] step = ((int[][]) recipe[0])[place];
    int[] keys = ((int[][]) recipe[1])[place];
    float[] values = ((float[][]) recipe[2])[place];
    Step kind = Step.values()[step[0]];
    double[] one = get(step[1]);
    double[] other = kind == Step.CALENDAR ? null : get(step[2]);
    for (int i = 0; i < cells.length; i++) {
      if (kind == Step.LOOKUP) {
        cells[i] = valueOf((int) (mixed(one[i]) * MIXER + mixed(other[i]) >>> 32), keys, values);
      } else if (kind == Step.SUM) {
        cells[i] = one[i] + values[0] * other[i];
      } else if (kind == Step.RATIO) {
        cells[i] = other[i] == 0 ? Double.NaN : one[i] / other[i];
      } else if (kind == Step.CALENDAR) {
        Instant time = Instant.ofEpochMilli((long) one[i]);
        cells[i] = Double.isNaN(one[i]) ? one[i] : time.atOffset(ZoneOffset.UTC).get(PARTS[step[2]]);
      } else {
        int[] terms = data.terms.computeIfAbsent(data.stringAt(step[1], rows[i]), t -> termsOf(t));
        for (int term : terms) {
          cells[i] += valueOf(term, keys, values) / Math.sqrt(terms.length);
        }
      }
    }
    return cells;
  }

  /** The hashes of a text's words, pairs of words, and runs of three to five letters. */
  public static int[] termsOf(String text) {
    IntStream.Builder terms = IntStream.builder();
    String before = "";
    for (Matcher found = WORD.matcher(text.toLowerCase(Locale.ROOT)); found.find(); ) {
      String word = " " + found.group() + " ";
      terms.add(word.hashCode()).add((before + word).hashCode());
      for (int length = 3; length <= 5; length++) {
        for (int start = 0; start + length <= word.length(); start++) {
          terms.add(word.substring(start, start + length).hashCode());
        }
      }
      before = word;
    }
    return terms.build().sorted().distinct().toArray();
  }

  private static double valueOf(int key, int[] keys, float[] values) {
    int place = Arrays.binarySearch(keys, key);
    return place < 0 ? 0 : values[place];
  }

  private static long mixed(double value) {
    long bits = Double.doubleToLongBits(Double.isNaN(value) ? Double.POSITIVE_INFINITY : value + 0);
    bits = (bits ^ bits >>> 32) * MIXER;
    return bits ^ bits >>> 29;
  }
}
