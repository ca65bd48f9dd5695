package gudel.bridge;

import java.io.Reader;

/** Weka's tokenizer reads a character at a time, and Java's own readers lock for each. */
final class PlainReader extends Reader {

  private String text;
  private int next;

  PlainReader(String text) {
    this.text = text;
  }

  @Override
  public int read() {
    return next < text.length() ? text.charAt(next++) : -1;
  }

  @Override
  public int read(char[] buffer, int offset, int length) {
    int count = Math.min(length, text.length() - next);
    text.getChars(next, next + count, buffer, offset);
    next += count;
    return count == 0 && length > 0 ? -1 : count;
  }

  @Override
  public void close() {
    text = "";
    next = 0;
  }
}
