package gudel;

import java.lang.ref.SoftReference;

/**
 * Memory that is held back, because the bridge to Python needs some to report that there is none,
 * and aborts or hangs if it gets none.
 */
final class Reserve {

  private static final int BYTES = 2 << 20;

  // Java frees this by itself before it gives up, so that threads outside the jobs can go on.
  private static SoftReference<byte[]> forOthers = new SoftReference<>(null);

  // A large job would use that up too, but cannot touch this.
  private static byte[] forTheReport;

  private Reserve() {}

  /** Before a batch of jobs. */
  static synchronized void take() {
    if (forTheReport == null) {
      forTheReport = new byte[BYTES];
    }
  }

  /** Before each job, which thus fails while there is still some room. */
  static synchronized void check() {
    if (forOthers.get() == null) {
      forOthers = new SoftReference<>(new byte[BYTES]);
    }
  }

  /** Before a failure is passed on. */
  static synchronized void release() {
    forTheReport = null;
  }
}
