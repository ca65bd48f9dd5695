package gudel;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that share out numbered jobs, and pass a job's failure on to the caller. */
public final class Workers implements AutoCloseable {

  /** One of several like pieces of work. */
  public interface Job {
    void run(int number) throws Exception;
  }

  // Trees are grown, copied and walked by recursion, and some are thousands of levels deep.
  private static final long STACK_BYTES = 256L << 20;

  private final ExecutorService pool;
  private final Set<Thread> callers = ConcurrentHashMap.newKeySet();

  public Workers(int threads) {
    pool = Executors.newFixedThreadPool(threads, Workers::daemon);
  }

  /** Runs jobs 0 to count - 1 and waits for them. Several threads may call this at once. */
  public void forEach(int count, Job job) throws Exception {
    List<Future<Void>> started = new ArrayList<>();
    callers.add(Thread.currentThread());
    try {
      for (int i = 0; i < count; i++) {
        int number = i;
        started.add(pool.submit(() -> run(job, number)));
      }
      for (Future<Void> future : started) {
        future.get();
      }
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof Error) {
        throw (Error) failure.getCause();
      }
      throw (Exception) failure.getCause();
    } finally {
      callers.remove(Thread.currentThread());
      started.forEach(future -> future.cancel(true));
    }
  }

  /** Stops at once. Some learners ignore interrupts, so callers do not wait for running jobs. */
  @Override
  public void close() {
    pool.shutdownNow();
    callers.forEach(Thread::interrupt);
  }

  private static Void run(Job job, int number) throws Exception {
    job.run(number);
    return null;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(null, work, "gudel-worker", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
