using System;
using UnityBridge;

namespace UnityEngine
{
    public partial class Debug
    {
        public static void Log(object message) => Recorder.Log("log", message);
        public static void LogWarning(object message) => Recorder.Log("warning", message);
        public static void LogError(object message) => Recorder.Log("error", message);

        public static void Log(object message, Object context) => Log(message);
        public static void LogWarning(object message, Object context) => LogWarning(message);
        public static void LogError(object message, Object context) => LogError(message);

        public static void LogFormat(string format, params object[] args) => Log(string.Format(format, args));
        public static void LogErrorFormat(string format, params object[] args) => LogError(string.Format(format, args));

        public static void LogWarningFormat(string format, params object[] args) =>
            LogWarning(string.Format(format, args));

        public static void Assert(bool condition) => Assert(condition, "Assertion failed");

        public static void Assert(bool condition, string message)
        {
            if (!condition) LogError(message);
        }
    }

    public static partial class Random
    {
        public static float value => Draws.Current.Float("value", 0, 1);
        public static float Range(float minInclusive, float maxInclusive) =>
            Draws.Current.Float("range_float", minInclusive, maxInclusive);
        public static int Range(int minInclusive, int maxExclusive) => Draws.Current.Int(minInclusive, maxExclusive);
    }

    public partial struct Mathf
    {
        public const float PI = (float)Math.PI;
        public const float Infinity = float.PositiveInfinity;

        public static float Pow(float f, float p) => (float)Math.Pow(f, p);
        public static float Sqrt(float f) => (float)Math.Sqrt(f);
        public static float Sin(float f) => (float)Math.Sin(f);
        public static float Cos(float f) => (float)Math.Cos(f);
        public static float Abs(float f) => Math.Abs(f);
        public static int Abs(int value) => Math.Abs(value);
        public static float Floor(float f) => (float)Math.Floor(f);
        public static float Ceil(float f) => (float)Math.Ceiling(f);
        public static float Round(float f) => (float)Math.Round(f);
        public static int FloorToInt(float f) => (int)Math.Floor(f);
        public static int CeilToInt(float f) => (int)Math.Ceiling(f);
        public static int RoundToInt(float f) => (int)Math.Round(f);
        public static float Sign(float f) => f >= 0 ? 1 : -1;
        public static float Min(float a, float b) => a < b ? a : b;
        public static int Min(int a, int b) => a < b ? a : b;
        public static float Max(float a, float b) => a > b ? a : b;
        public static int Max(int a, int b) => a > b ? a : b;
        public static float Clamp(float value, float min, float max) => value < min ? min : value > max ? max : value;
        public static int Clamp(int value, int min, int max) => value < min ? min : value > max ? max : value;
        public static float Clamp01(float value) => Clamp(value, 0f, 1f);
        public static float Lerp(float a, float b, float t) => a + (b - a) * Clamp01(t);
    }
}
