package rigbay.opengl;

import static java.util.stream.Collectors.joining;

import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLMemory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import rigbay.api.Context;
import rigbay.api.ContextException;
import rigbay.api.ContextRequest;
import rigbay.api.Device;
import rigbay.api.Lease;
import rigbay.api.OpenCl;
import rigbay.api.gl.SharedGlContext;
import rigbay.api.gl.Sharing;
import rigbay.opengl.objects.GlObject;

/**
 * The OpenCL context whose kernels work on OpenGL's objects.
 *
 * @param released done once nothing in OpenCL's driver depends on the OpenGL context
 */
record ComputeSource(
    Context<OpenCl> context,
    CLContext jocl,
    Sharing sharing,
    Optional<String> whyNotShared,
    CompletableFuture<Boolean> released) {

  static ComputeSource open(
      Lease lease,
      ContextRequest<OpenCl> request,
      Sharing sharing,
      GlTarget target,
      Optional<String> noSharing) {
    List<Long> properties = target.sharingProperties();
    Optional<String> ruledOut = noSharing;
    if (sharing == Sharing.NEVER) {
      ruledOut = Optional.of("the host asked for copies");
    } else if (properties.isEmpty()) {
      ruledOut = Optional.of("Rigbay shares only through GLX, EGL and WGL");
    }
    if (ruledOut.isPresent()) {
      if (sharing == Sharing.REQUIRED) {
        throw cannotShare(request.devices(), ruledOut.get());
      }
      return unshared(lease.openContext(request), ruledOut.get());
    }

    var released = new CompletableFuture<Boolean>();
    var option = new SharedGlContext(target.context(), properties, () -> released.complete(true));
    Context<OpenCl> context = lease.openContext(request.with(option));
    Optional<String> whyNot;
    try {
      whyNot = context.call(OpenCl::whyNotShared);
      if (whyNot.isEmpty()) {
        return new ComputeSource(context, context.call(OpenCl::context), sharing, whyNot, released);
      }
    } catch (IllegalStateException closing) {
      // The OpenGL context will not learn of this one, so its turn must outlast the release.
      released.join();
      throw closing;
    }
    if (sharing == Sharing.REQUIRED) {
      context.close();
      throw cannotShare(request.devices(), whyNot.get());
    }
    return unshared(context, whyNot.get());
  }

  static ComputeSource foreign(Context<OpenCl> context) {
    return unshared(context, "the OpenCL context did not come from this context's openCl()");
  }

  /** Gives the reason back, unless the host insists on sharing. */
  String fallBack(String reason) {
    if (sharing == Sharing.REQUIRED) {
      throw cannotShare(context.devices(), reason);
    }
    return reason;
  }

  /** Runs work in the context, and says of a driver's error what it kept from being done. */
  <R> R call(String verb, GlObject object, Function<OpenCl, R> work) {
    try {
      return context.call(work::apply);
    } catch (CLException e) {
      throw failure("the driver failed to %s %s: %s".formatted(verb, object, e.getCLErrorString()));
    }
  }

  /** Like {@link #call}, for work on memory that the host could have released under it. */
  void use(String verb, GlObject object, CLMemory<?> memory, Consumer<CLCommandQueue> work) {
    call(
        verb,
        object,
        cl -> {
          if (memory.isReleased()) {
            throw new IllegalStateException(
                "the OpenCL memory of %s has been released; leave that to close()"
                    .formatted(object));
          }
          work.accept(cl.queue());
          return true;
        });
  }

  ContextException failure(String what) {
    return new ContextException(names(context.devices()) + ": " + what);
  }

  /** Releases some of the context's objects, or waits until a closing context has. */
  void release(Runnable objects) {
    try {
      context.use(cl -> objects.run());
    } catch (IllegalStateException closing) {
      awaitRelease();
    }
  }

  boolean isReleased() {
    return jocl.isReleased() && released.isDone();
  }

  /** Waits for a release that has begun, perhaps in another thread. */
  void awaitRelease() {
    released.join();
  }

  private static ComputeSource unshared(Context<OpenCl> context, String reason) {
    return new ComputeSource(
        context,
        context.call(OpenCl::context),
        Sharing.NEVER,
        Optional.of(reason),
        CompletableFuture.completedFuture(true));
  }

  private static ContextException cannotShare(List<Device> devices, String reason) {
    return new ContextException(names(devices) + " cannot share memory with OpenGL: " + reason);
  }

  private static String names(List<Device> devices) {
    return devices.stream().map(Device::name).collect(joining(", "));
  }
}
