package gudel.bridge;

import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** Weka's tokenizer reads a character at a time, and Java's own readers lock for each. */
final class PlainReader extends Reader {

  private final ByteBuffer utf8;
  private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
  private final char[] piece = new char[1 << 14];
  private int next;
  private int end;

  PlainReader(ByteBuffer utf8) {
    this.utf8 = utf8;
  }

  @Override
  public int read() {
    if (next == end) {
      next = 0;
      end = Math.max(0, read(piece, 0, piece.length));
    }
    return next < end ? piece[next++] : -1;
  }

  /** The tokenizer uses only the other method. */
  @Override
  public int read(char[] buffer, int offset, int length) {
    CharBuffer decoded = CharBuffer.wrap(buffer, offset, length);
    decoder.decode(utf8, decoded, true);
    return decoded.position() == offset && length > 0 ? -1 : decoded.position() - offset;
  }

  @Override
  public void close() {}
}
