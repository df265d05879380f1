using System.Collections.Generic;
using System.Linq;

namespace UnityBridge
{
    /// The random source of one run. It gives the scripted draws while the calls fit them, and seeded ones after that.
    class Draws
    {
        public static Draws Current = new Draws(new List<object>(), 0);

        public readonly List<object[]> Made = new List<object[]>();

        readonly List<object> scripted;
        ulong state;

        public Draws(List<object> scripted, ulong seed)
        {
            this.scripted = scripted;
            state = seed;
        }

        public float Float(string kind, float low, float high)
        {
            float drawn = low == high ? low : (float)(low + ((double)high - low) * Fraction());
            return (float)Make(kind, drawn, kind == "value" ? new object[0] : new object[] { low, high });
        }

        public int Int(int low, int high) =>
            (int)Make("range_int", (int)(low + (long)(((double)high - low) * Fraction())), low, high);

        object Make(string kind, object drawn, params object[] bounds)
        {
            var next = Made.Count < scripted.Count ? (List<object>)scripted[Made.Count] : null;
            List<object> numbers = kind.Equals(next?[0])
                ? next.Skip(1).Select(text => Loader.Scalar(drawn.GetType(), (string)text)).ToList()
                : null;
            if (numbers != null && numbers.Take(bounds.Length).SequenceEqual(bounds)) drawn = numbers.Last();
            else scripted.Clear();
            Made.Add(new object[] { kind }.Concat(bounds).Concat(new[] { drawn }).ToArray());
            Recorder.CheckGrowth(Made.Count);
            return drawn;
        }

        // SplitMix64, as System.Random need not give the same numbers in every runtime.
        double Fraction()
        {
            ulong z = state += 0x9E3779B97F4A7C15;
            z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
            z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
            return ((z ^ (z >> 31)) >> 11) / (double)(1UL << 53);
        }
    }
}
