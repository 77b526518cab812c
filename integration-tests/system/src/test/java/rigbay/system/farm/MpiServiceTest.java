package rigbay.system.farm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rigbay.system.Child;
import rigbay.system.Sandbox;

/** The service in embedding hosts that a real {@code mpirun} started. */
class MpiServiceTest {
  private static final String CLOSED = "IllegalStateException: this communicator is closed";

  @TempDir Path folder;

  private List<String> run(RealMpi mpi, int ranks, Class<?> host) throws Exception {
    try (var box = new Sandbox(folder).drivers();
        var network = new Loopback(box)) {
      Spy.install(box, mpi);
      // As a site might, for its C programs. It would kill a JVM.
      box.environment().put("UCX_ERROR_SIGNALS", "SIGSEGV");
      List<String> command = new ArrayList<>(List.of("-np", Integer.toString(ranks)));
      command.addAll(RealMpi.host(host));
      Child job = mpi.run(network, "none", command).exits(0);
      Spy.sawCleanEnds(job, ranks);
      assertThat(job.out() + job.err()).doesNotContain("unexpected", "Exception in", "WARN");
      return job.out().lines().toList();
    }
  }

  private static long figure(List<String> said, String name) {
    String line =
        said.stream().filter(each -> each.startsWith(name + "=")).findFirst().orElseThrow();
    return Long.parseLong(line.substring(name.length() + 1));
  }

  @ParameterizedTest
  @EnumSource
  void messagesArriveWholeAndAListenerStopsThoughNoBroadcastComes(RealMpi mpi) throws Exception {
    List<String> said = run(mpi, 3, MessagesHost.class);

    assertThat(said)
        .contains(
            "0 gathered=[]",
            "1 gathered=[r0/3, r1/3, r2/3]",
            "0 cut=InterruptedException: null",
            "0 again=[r0, r1, r2]",
            "0 waited=" + CLOSED,
            "1 answer=" + (3 << 20),
            "0 heard=[]",
            "1 heard=all",
            "2 heard=all",
            "0 left=1, RigbayException: rank 1 has left",
            "0 alone=RigbayException: every other rank has left");
    for (int rank = 0; rank < 3; rank++) {
      assertThat(said)
          .contains(
              rank + " intact=true",
              rank + " stranger=IllegalArgumentException: there is no rank 3; the ranks are 0 to 2",
              rank + " apart=second,first",
              rank + " interrupted=InterruptedException: null",
              rank + " listeners=0",
              rank + " nulls=3");
      // CPU time in a second, and the best of several closes: a busy machine spoils neither.
      assertThat(figure(said, rank + " idleMillis")).isLessThan(50);
      assertThat(figure(said, rank + " closeMillis")).isLessThan(50);
    }
  }

  @ParameterizedTest
  @EnumSource
  void restartsLateCallsAndCollectionAfterFinalizeNeverReachMpi(RealMpi mpi) throws Exception {
    List<String> each =
        List.of(
            "stopped=" + CLOSED,
            "restarted=hello",
            "copied=hello",
            "wait=" + CLOSED,
            "gather=" + CLOSED,
            "open=IllegalStateException: MPI has ended",
            "late=collected 20");
    List<String> both = new ArrayList<>(each);
    both.addAll(each);

    assertThat(run(mpi, 2, LifetimeHost.class)).containsExactlyInAnyOrderElementsOf(both);
  }
}
