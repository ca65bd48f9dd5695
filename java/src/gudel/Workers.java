package gudel;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads that share out numbered jobs, and pass a job's failure on to the caller. */
public final class Workers implements AutoCloseable {

  /** One of several like pieces of work. */
  public interface Job {
    void run(int number) throws Exception;
  }

  // Trees are grown, copied and walked by recursion, and some are thousands of levels deep.
  private static final long STACK_BYTES = 256L << 20;

  final int threads;
  private final ExecutorService pool;
  private final Set<Thread> callers;

  public Workers(int threads) {
    this(
        threads,
        Executors.newFixedThreadPool(threads, Workers::daemon),
        ConcurrentHashMap.newKeySet());
  }

  private Workers(int threads, ExecutorService pool, Set<Thread> callers) {
    this.threads = threads;
    this.pool = pool;
    this.callers = callers;
  }

  /** As many as Weka's -num-slots asks for, where 0 means one for each core. */
  public static Workers forSlots(int slots) {
    return new Workers(slots == 0 ? Runtime.getRuntime().availableProcessors() : slots);
  }

  /** The same threads, of which each call uses only one. Closing either closes both. */
  public Workers oneAtATime() {
    return new Workers(1, pool, callers);
  }

  /** Runs jobs 0 to count - 1 and waits for them. Several threads may call this at once. */
  public void forEach(int count, Job job) throws Exception {
    Reserve.take();
    Batch batch = new Batch(count, job);
    callers.add(Thread.currentThread());
    try {
      for (int i = 0; i < Math.min(count, threads); i++) {
        pool.execute(batch);
      }
      batch.await();
    } finally {
      batch.abandon();
      callers.remove(Thread.currentThread());
    }
  }

  /** Stops at once. Some learners ignore interrupts, so callers do not wait for running jobs. */
  @Override
  public void close() {
    pool.shutdownNow();
    callers.forEach(Thread::interrupt);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(null, work, "gudel-worker", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  /** The jobs of one call. Passing a failure on allocates nothing, as the heap may be full. */
  private static final class Batch implements Runnable {
    private final int count;
    private volatile Job job;
    private int next;
    private int running;
    private Throwable failure;
    private int firstFailed = Integer.MAX_VALUE;

    Batch(int count, Job job) {
      this.count = count;
      this.job = job;
    }

    @Override
    public void run() {
      for (int number = take(); number >= 0; number = take()) {
        finish(number, attempt(number));
      }
    }

    /** A failure waits for the jobs under way, so that their memory is free when it is thrown. */
    synchronized void await() throws Exception {
      while (running > 0 || next < count) {
        wait();
      }
      if (failure instanceof Error) {
        Reserve.release();
        throw (Error) failure;
      }
      if (failure != null) {
        throw (Exception) failure;
      }
    }

    /** Starts no more jobs, and lets go of their data even if this batch is still queued. */
    synchronized void abandon() {
      next = count;
      job = null;
    }

    private synchronized int take() {
      if (next == count) {
        return -1;
      }
      running++;
      return next++;
    }

    private Throwable attempt(int number) {
      try {
        Reserve.check();
        job.run(number);
        return null;
      } catch (Throwable thrown) {
        return thrown;
      }
    }

    private synchronized void finish(int number, Throwable thrown) {
      if (thrown != null && number < firstFailed) {
        failure = thrown;
        firstFailed = number;
        next = count;
      }
      if (--running == 0 && next == count) {
        notifyAll();
      }
    }
  }
}
