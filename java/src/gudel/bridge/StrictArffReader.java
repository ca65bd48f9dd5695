package gudel.bridge;

import java.io.IOException;
import java.io.StreamTokenizer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader.ArffReader;

/**
 * Weka's ARFF reader, made to refuse what it would drop in silence and to say where a fault is.
 *
 * <p>The fields have no initialisers, because Weka reads the header inside its constructor.
 */
public final class StrictArffReader extends ArffReader {

  private int line;
  private int column;
  private boolean inRows;
  private boolean inSparseRow;
  private Set<String> names;
  private Set<String> missing;

  /** Reads the header. The text must end with a line break: without one Weka can loop for ever. */
  public StrictArffReader(ByteBuffer utf8) throws IOException {
    super(new PlainReader(utf8), 0, true);
  }

  /** Makes {@link #getData()} the next rows, up to about so many values. Returns their lines. */
  public int[] readRows(String[] wordsForMissing, int mostValues) throws IOException {
    m_Data.delete();
    missing = new HashSet<>(Arrays.asList(wordsForMissing));
    inRows = true;
    IntStream.Builder lines = IntStream.builder();
    try {
      Instance row;
      for (int values = 0; values < mostValues && (row = readInstance(m_Data, false)) != null; ) {
        values += 8 + row.numValues(); // A row itself takes as much room as a few values.
        row.setWeight(readEndOfRow());
        m_Data.add(row);
        lines.add(line);
      }
    } catch (ArrayIndexOutOfBoundsException moreEntriesThanColumns) {
      throw fault("index out of bounds", -1, token());
    }
    return lines.build().toArray();
  }

  @Override
  protected ArrayList<Attribute> parseAttribute(ArrayList<Attribute> before) throws IOException {
    int declaredOn = line;
    ArrayList<Attribute> after;
    try {
      after = super.parseAttribute(before);
    } catch (IllegalArgumentException refusal) {
      throw fault("invalid attribute", -1, String.valueOf(refusal.getMessage()));
    } catch (NullPointerException braceInPlaceOfName) {
      throw fault("misplaced brace", -1, "");
    }
    Attribute added = after.get(after.size() - 1);
    names = names == null ? new HashSet<>() : names;
    if (added.name() == null || added.isRelationValued() || !names.add(added.name())) {
      line = declaredOn;
      String reason = added.isRelationValued() ? "relational attribute" : "duplicate attribute";
      throw fault(added.name() == null ? "misplaced brace" : reason, -1, added.name());
    }
    if (added.isDate()) {
      Dates.fix(added);
    }
    return after;
  }

  @Override
  protected void getFirstToken() throws IOException {
    super.getFirstToken();
    line = m_Tokenizer.lineno();
    column = 0;
    inSparseRow = m_Tokenizer.ttype == '{';
    inspectValue();
  }

  @Override
  protected void getIndex() throws IOException {
    column = -1;
    super.getIndex();
  }

  @Override
  protected void getNextToken() throws IOException {
    // A sparse entry's index has just been read, and Weka has checked it.
    column = inRows && inSparseRow ? Integer.parseInt(m_Tokenizer.sval) : column + 1;
    super.getNextToken();
    inspectValue();
  }

  @Override
  protected void errorMessage(String reason) throws IOException {
    String token = token();
    // A value in the wrong column is only the symptom of a row with too few or too many.
    if (inRows && !inSparseRow) {
      refuseUnlessRowHasAllValues(column);
    }
    throw fault(reason, inRows ? column : -1, token);
  }

  private void inspectValue() throws IOException {
    if (!inRows || m_Tokenizer.ttype != StreamTokenizer.TT_WORD) {
      return;
    }
    String value = m_Tokenizer.sval;
    if (!missing.isEmpty() && missing.contains(value)) {
      m_Tokenizer.ttype = '?';
    } else if (m_Data.attribute(column).type() == Attribute.NUMERIC
        && !value.isEmpty()
        && "dDfF".indexOf(value.charAt(value.length() - 1)) >= 0) {
      // Java would read 10d and 5f as the numbers 10 and 5.
      errorMessage("number expected");
    }
  }

  /** Returns the row's weight. Weka would drop an extra value here, or a weight it cannot read. */
  private double readEndOfRow() throws IOException {
    m_Tokenizer.nextToken();
    if (!inSparseRow) {
      refuseUnlessRowHasAllValues(m_Data.numAttributes());
    }
    double weight = m_Tokenizer.ttype == '{' ? readWeight() : 1;
    if (!atEndOfLine()) {
      throw fault("end of line expected", -1, token());
    }
    return weight;
  }

  private double readWeight() throws IOException {
    m_Tokenizer.nextToken();
    String token = token();
    try {
      double weight = Double.parseDouble(token);
      if (m_Tokenizer.nextToken() == '}') {
        m_Tokenizer.nextToken();
        return weight;
      }
      throw fault("invalid weight", -1, token + " " + token());
    } catch (NumberFormatException notANumber) {
      throw fault("invalid weight", -1, token);
    }
  }

  /** Counts on from the current token to the row's weight or end. */
  private void refuseUnlessRowHasAllValues(int valuesBefore) throws IOException {
    int values = valuesBefore;
    for (; !atEndOfLine() && m_Tokenizer.ttype != '{'; m_Tokenizer.nextToken()) {
      values++;
    }
    if (values != m_Data.numAttributes()) {
      throw fault("wrong number of values", -1, Integer.toString(values));
    }
  }

  private boolean atEndOfLine() {
    int type = m_Tokenizer.ttype;
    return type == StreamTokenizer.TT_EOL || type == StreamTokenizer.TT_EOF;
  }

  private String token() {
    if (m_Tokenizer.sval != null) {
      return m_Tokenizer.sval;
    }
    return atEndOfLine() ? "" : String.valueOf((char) m_Tokenizer.ttype);
  }

  private ArffFault fault(String reason, int faultyColumn, String token) {
    Instances header = inRows ? getStructure() : null;
    return new ArffFault(reason, line, faultyColumn, token == null ? "" : token, header);
  }
}
