package rigbay.system.farm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import rigbay.api.mpi.BroadcastListener;
import rigbay.api.mpi.Communicator;
import rigbay.api.mpi.Message;
import rigbay.api.mpi.Mpi;
import rigbay.api.mpi.Subscription;
import rigbay.embed.Rigbay;

/** Three ranks that use the service. Each prints what it finds, as {@code RANK name=value}. */
public final class MessagesHost {
  private static final int BROADCASTS = 100;

  private final Mpi mpi;
  private final Communicator world;
  private final int rank;

  private MessagesHost(Mpi mpi) throws InterruptedException {
    this.mpi = mpi;
    world = mpi.open();
    rank = world.rank();
  }

  public static void main(String[] arguments) throws Exception {
    try (var rigbay = Rigbay.start()) {
      var host = new MessagesHost(rigbay.service(Mpi.class).orElseThrow());
      host.passRound();
      host.keepApart();
      host.gatherAgain();
      host.closeUnderAWaitingListener();
      host.listenInVain();
      host.closeRightAfterBroadcasts();
      host.leave();
      host.say("nulls", catchNulls());
    }
  }

  static ByteBuffer text(String text) {
    return UTF_8.encode(text);
  }

  static String text(ByteBuffer data) {
    return UTF_8.decode(data).toString();
  }

  static String outcome(Callable<?> call) {
    try {
      return String.valueOf(call.call());
    } catch (Exception e) {
      return e.getClass().getSimpleName() + ": " + e.getMessage();
    }
  }

  static List<Thread> threads(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(t -> t.getName().equals(name))
        .toList();
  }

  private void say(String name, Object value) {
    System.out.print(rank + " " + name + "=" + value + "\n");
  }

  private void passRound() throws Exception {
    List<String> names = new ArrayList<>();
    world.gather(1, text("r" + rank + "/" + world.size())).forEach(part -> names.add(text(part)));
    say("gathered", names);
    boolean same = true;
    for (int length : new int[] {0, 1, 70_000, 3 << 20}) {
      var bytes = new byte[length + 5];
      new Random(length).nextBytes(bytes);
      ByteBuffer sent = ByteBuffer.allocateDirect(bytes.length).put(bytes).position(5);
      if (rank == 0) {
        world.send(1, sent);
      }
      // The larger messages do not fit into this.
      Message got = world.receive(Communicator.ANY, ByteBuffer.allocateDirect(80_000).position(3));
      same &= got.sender() == (rank + 2) % 3 && got.data().equals(sent) && sent.position() == 5;
      if (rank != 0) {
        world.send((rank + 1) % 3, got.data());
      }
    }
    say("intact", same);
    say("stranger", outcome(() -> world.receive(3)));
  }

  private void keepApart() throws Exception {
    try (Communicator first = mpi.open();
        Communicator second = mpi.open()) {
      first.send(rank, text("first"));
      second.send(rank, text("second"));
      say("apart", text(second.receive(rank).data()) + "," + text(first.receive(rank).data()));
      var waiting = new FutureTask<>(() -> outcome(() -> first.receive(rank)));
      var thread = new Thread(waiting);
      thread.start();
      thread.interrupt();
      say("interrupted", waiting.get());
    }
  }

  /** Rank 2 sends its part only once the root has been interrupted. */
  private void gatherAgain() throws Exception {
    Communicator team = mpi.open();
    if (rank == 0) {
      team.receive(1);
      var first = new FutureTask<>(() -> outcome(() -> team.gather(0, text("r0"))));
      var thread = new Thread(first);
      thread.start();
      Thread.sleep(300);
      thread.interrupt();
      say("cut", first.get());
      team.send(2, text("go"));
    } else if (rank == 2) {
      team.receive(0);
    }
    List<ByteBuffer> parts = team.gather(0, text("r" + rank));
    if (rank == 1) {
      team.send(0, text("sent"));
    }
    say("again", parts.stream().map(MessagesHost::text).toList());
  }

  private void closeUnderAWaitingListener() throws Exception {
    var heard = new CountDownLatch(1);
    var waited = new CompletableFuture<String>();
    try (Communicator brief = mpi.open()) {
      if (rank == 0) {
        brief.listen(
            message -> {
              heard.countDown();
              waited.complete(outcome(() -> brief.receive(0)));
              outcome(() -> brief.gather(1, ByteBuffer.allocate(3 << 20)));
            });
        heard.await();
      } else if (rank == 1) {
        brief.broadcast(text("news"));
        say("answer", brief.gather(1, text("")).get(0).remaining());
      } else {
        brief.gather(1, text(""));
      }
    }
    if (rank == 0) {
      say("waited", waited.get());
    }
  }

  private void listenInVain() throws Exception {
    long quickest = Long.MAX_VALUE;
    // More rounds outlast a burst of load.
    for (int round = 0; round < 5 || (quickest >= 50_000_000 && round < 500); round++) {
      Subscription subscription = world.listen(message -> say("unexpected", message));
      Thread.sleep(50);
      if (round == 0) {
        long id = threads("rigbay-mpi-listener").get(0).getId();
        long before = ManagementFactory.getThreadMXBean().getThreadCpuTime(id);
        Thread.sleep(1000);
        say(
            "idleMillis",
            (ManagementFactory.getThreadMXBean().getThreadCpuTime(id) - before) / 1_000_000);
      }
      long start = System.nanoTime();
      CompletableFuture.runAsync(subscription::close).join();
      quickest = Math.min(quickest, System.nanoTime() - start);
    }
    say("closeMillis", quickest / 1_000_000);
    say("listeners", threads("rigbay-mpi-listener").size());
  }

  /** Rank 2 hears only through rank 1 that the broadcasts are over, and closes at once. */
  private void closeRightAfterBroadcasts() throws Exception {
    List<Integer> heard = new CopyOnWriteArrayList<>();
    try (Communicator news = mpi.open()) {
      Subscription subscription = news.listen(message -> heard.add(message.data().getInt()));
      for (int i = 0; rank == 0 && i < BROADCASTS; i++) {
        news.broadcast(ByteBuffer.allocate(i % 10 == 9 ? 1 << 20 : 4).putInt(0, i));
      }
      if (rank > 0) {
        world.receive(rank - 1);
      }
      if (rank < 2) {
        world.send(rank + 1, text("over"));
      }
      subscription.close();
    }
    say("heard", heard.equals(IntStream.range(0, BROADCASTS).boxed().toList()) ? "all" : heard);
  }

  private void leave() throws Exception {
    try (Communicator brief = mpi.open()) {
      if (rank == 0) {
        var first = new CompletableFuture<Integer>();
        brief.listen(
            new BroadcastListener() {
              @Override
              public void received(Message message) {}

              @Override
              public void left(int other) {
                first.complete(other);
              }
            });
        // Neither is ever received, and the large one could not be cancelled.
        brief.send(1, text("small"));
        world.send(1, text("go"));
        outcome(() -> brief.gather(1, ByteBuffer.allocate(4 << 20)));
        say("left", first.get() + ", " + outcome(() -> brief.receive(1)));
        world.send(2, text("go"));
        say("alone", outcome(() -> brief.receive(Communicator.ANY)));
      } else {
        world.receive(0);
      }
    }
  }

  /** Compiled code finds a null through a signal, whose handler MPI must have left alone. */
  private static int catchNulls() {
    int caught = 0;
    for (int i = 1; i <= 300_000; i++) {
      try {
        caught += length(i % 100_000 == 0 ? null : "");
      } catch (NullPointerException e) {
        caught++;
      }
    }
    return caught;
  }

  private static int length(String text) {
    return text.length();
  }
}
