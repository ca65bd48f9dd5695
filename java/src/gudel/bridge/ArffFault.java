package gudel.bridge;

import java.io.IOException;
import weka.core.Instances;

/** Where and why ARFF text was refused. Python puts it into words. */
public final class ArffFault extends IOException {

  private static final long serialVersionUID = 1L;

  /** The line, counted from 1. */
  public final int line;

  /** The index of the column at fault, or -1. */
  public final int column;

  /** The text at fault. */
  public final String token;

  /** The header, or null for a fault inside it. */
  public final Instances header;

  ArffFault(String reason, int line, int column, String token, Instances header) {
    super(reason);
    this.line = line;
    this.column = column;
    this.token = token;
    this.header = header;
  }
}
