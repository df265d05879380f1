using Behaviours;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>The one cell that a task gives its results in during a run, so that a pull allocates nothing.</summary>
    class ResultData : RuntimeTaskData
    {
        readonly RuntimeValueData cell = new RuntimeValueData("Result");

        public static RuntimeValueData Hold(RuntimeTaskData data, bool value)
        {
            RuntimeValueData result = Typed(data, ValueType.Bool);
            result.bValue = value;
            return result;
        }

        public static RuntimeValueData Hold(RuntimeTaskData data, int value)
        {
            RuntimeValueData result = Typed(data, ValueType.Integer);
            result.iValue = value;
            return result;
        }

        public static RuntimeValueData Hold(RuntimeTaskData data, float value)
        {
            RuntimeValueData result = Typed(data, ValueType.Float);
            result.fValue = value;
            return result;
        }

        static RuntimeValueData Typed(RuntimeTaskData data, ValueType type)
        {
            RuntimeValueData result = ((ResultData)data).cell;
            result.type = type;
            return result;
        }
    }
}
