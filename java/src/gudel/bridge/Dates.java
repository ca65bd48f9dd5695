package gudel.bridge;

import gudel.Fields;
import java.text.DateFormat;
import java.text.DateFormatSymbols;
import java.text.SimpleDateFormat;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import weka.core.Attribute;
import weka.core.DateAttributeInfo;
import weka.core.Instance;
import weka.core.Instances;

/** Dates in UTC and in English, also in a JVM that another program started with other settings. */
public final class Dates {

  private static final TimeZone UTC = TimeZone.getTimeZone("UTC");

  private Dates() {}

  /** A new one, since they are not safe on threads. */
  public static DateFormat format(String pattern) {
    return fixed(new SimpleDateFormat(pattern, Locale.US));
  }

  /** Makes the attribute read its dates so. */
  static void fix(Attribute date) {
    fixed(formatOf(date));
  }

  /** The rows with the values that their dates would have had, if they had been read in UTC. */
  public static Instances inUtc(Instances data) {
    Instances moved = data;
    for (Attribute date : Tables.dates(data)) {
      TimeZone zone = formatOf(date).getTimeZone();
      boolean namesZone = date.getDateFormat().replaceAll("'[^']*'", "").matches(".*[zZX].*");
      if (!namesZone && !zone.hasSameRules(UTC)) {
        moved = moved == data ? new Instances(data) : moved;
        for (Instance row : moved) {
          row.setValue(date.index(), row.value(date) + zone.getOffset((long) row.value(date)));
        }
      }
    }
    return moved;
  }

  private static DateFormat fixed(SimpleDateFormat format) {
    format.setCalendar(new GregorianCalendar(UTC, Locale.US));
    format.setDateFormatSymbols(DateFormatSymbols.getInstance(Locale.US));
    format.setLenient(false);
    return format;
  }

  private static SimpleDateFormat formatOf(Attribute date) {
    try {
      Object info = Fields.read(date, Attribute.class, "m_AttributeInfo");
      return (SimpleDateFormat) Fields.read(info, DateAttributeInfo.class, "m_DateFormat");
    } catch (ReflectiveOperationException otherWeka) {
      throw new IllegalStateException(otherWeka);
    }
  }
}
