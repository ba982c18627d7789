using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text;

namespace Hantei
{
    /// <summary>A mistake, or a failure of the system. What can happen in any frame is a Try method's false.</summary>
    public sealed class HanteiException : Exception
    {
        public Status Status { get; }

        internal HanteiException(Status status) : base(Library.LastError) { Status = status; }
    }

    public static class Library
    {
        public static string Version => Text(Native.hantei_version());

        /// <summary>Why the last call that failed on this thread did so, Try methods included.</summary>
        public static string LastError => Text(Native.hantei_last_error());

        /// <summary>A monotonic clock, for every nowNs.</summary>
        public static long NowNs => (long)(Stopwatch.GetTimestamp() * (1e9 / Stopwatch.Frequency));

        /// <summary>As in the server's logs.</summary>
        public static string NameOf(Outcome outcome) => Text(Native.hantei_outcome_name(outcome));
        public static string NameOf(Reason reason) => Text(Native.hantei_reason_name(reason));

        internal static void Check(Status status)
        {
            Callbacks.ThrowIfOneThrew();
            if (status != Status.Ok) throw new HanteiException(status);
        }

        /// <summary>False for the failures that are no mistake of the caller's.</summary>
        internal static bool Try(Status status)
        {
            bool isMistake = status == Status.InvalidArgument || status == Status.NotAllowed ||
                             status == Status.SystemError;
            Check(isMistake ? status : Status.Ok);
            return status == Status.Ok;
        }

        internal static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8);
        internal static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + '\0');
    }

    /// <summary>Owns a game, a client or a host, and keeps alive all that the library may call back.</summary>
    sealed class Handle : SafeHandle
    {
        internal readonly Callbacks Callbacks = new Callbacks();
        readonly Action<IntPtr> destroy;
        readonly Handle game;
        GCHandle user;

        /// <summary>It holds `game` open, because that game's log serves this handle too.</summary>
        internal Handle(Action<IntPtr> destroy, Handle game = null) : base(IntPtr.Zero, true)
        {
            bool isHeld = false;
            game?.DangerousAddRef(ref isHeld);
            this.destroy = destroy;
            this.game = game;
            user = GCHandle.Alloc(Callbacks);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;
        internal IntPtr User => GCHandle.ToIntPtr(user);

        /// <summary>Takes the result of a create function.</summary>
        internal void Adopt(Status status, IntPtr created)
        {
            if (status == Status.Ok) SetHandle(created);
            else ReleaseHandle();
            Library.Check(status);
        }

        /// <summary>For a call on a scene or a connection, which must not outlive this handle.</summary>
        internal IntPtr Part(IntPtr part) => IsClosed ? throw new ObjectDisposedException("Hantei") : part;

        /// <summary>Ends such a call. The collector cannot take the handle before then.</summary>
        internal Status After(Status status)
        {
            GC.KeepAlive(this);
            return status;
        }

        protected override bool ReleaseHandle()
        {
            destroy(handle);
            user.Free();
            game?.DangerousRelease();
            return true;
        }
    }
}
